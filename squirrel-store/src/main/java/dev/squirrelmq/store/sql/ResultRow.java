package dev.squirrelmq.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.squirrelmq.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One row of a result, read from left to right. */
public final class ResultRow {
  private final ResultSet result;
  private int column;

  public ResultRow(ResultSet result) {
    this.result = result;
  }

  /** A NULL reads as 0. */
  public long number() throws SQLException {
    return result.getLong(++column);
  }

  long numberOr(long ifNull) throws SQLException {
    long value = number();
    return result.wasNull() ? ifNull : value;
  }

  public int integer() throws SQLException {
    return result.getInt(++column);
  }

  /** Only for a column that is never 0, since 0 reads as null too. */
  @Nullable Long numberOrNull() throws SQLException {
    long value = number();
    return value == 0 ? null : value;
  }

  /** Only for a column that is never 0, since 0 reads as null too. */
  @Nullable Integer integerOrNull() throws SQLException {
    int value = integer();
    return value == 0 ? null : value;
  }

  public boolean flag() throws SQLException {
    return result.getBoolean(++column);
  }

  public String text() throws SQLException {
    return requireNonNull(textOrNull());
  }

  /** Reads bytes, because SQLite's driver returns those faster than text. */
  @Nullable String textOrNull() throws SQLException {
    byte[] text = result.getBytes(++column);
    return text == null ? null : new String(text, UTF_8);
  }

  /** A NULL reads as no bytes. */
  byte[] bytes() throws SQLException {
    byte[] bytes = result.getBytes(++column);
    return bytes == null ? new byte[0] : bytes;
  }

  <E extends Enum<E>> E constant(EnumColumn<E> mapping) throws SQLException {
    return mapping.read(text());
  }

  <T> T json(Class<T> type) throws SQLException {
    return requireNonNull(jsonOrNull(type));
  }

  <T> @Nullable T jsonOrNull(Class<T> type) throws SQLException {
    String json = textOrNull();
    return json == null ? null : Json.read(json.getBytes(UTF_8), type);
  }

  static @Nullable String toJson(@Nullable Object settings) {
    return settings == null ? null : new String(Json.write(settings), UTF_8);
  }

  /** Turns a row into a value. */
  public interface Reader<T> {
    T read(ResultRow row) throws SQLException;
  }
}
