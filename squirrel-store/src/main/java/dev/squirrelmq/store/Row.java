package dev.squirrelmq.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.squirrelmq.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One row of a result, read from left to right. */
final class Row {
  private final ResultSet result;
  private int column;

  Row(ResultSet result) {
    this.result = result;
  }

  /** A NULL reads as 0. */
  long number() throws SQLException {
    return result.getLong(++column);
  }

  int integer() throws SQLException {
    return result.getInt(++column);
  }

  /** For a column that is never 0. */
  @Nullable Long numberOrNull() throws SQLException {
    long value = number();
    return value == 0 ? null : value;
  }

  /** For a column that is never 0. */
  @Nullable Integer integerOrNull() throws SQLException {
    int value = integer();
    return value == 0 ? null : value;
  }

  boolean flag() throws SQLException {
    return result.getBoolean(++column);
  }

  String text() throws SQLException {
    return requireNonNull(textOrNull());
  }

  /** By way of bytes, which SQLite's driver hands over without making a buffer first. */
  @Nullable String textOrNull() throws SQLException {
    byte[] text = result.getBytes(++column);
    return text == null ? null : new String(text, UTF_8);
  }

  /** A NULL reads as no bytes. */
  byte[] bytes() throws SQLException {
    byte[] bytes = result.getBytes(++column);
    return bytes == null ? new byte[0] : bytes;
  }

  <E extends Enum<E>> E word(Words<E> words) throws SQLException {
    return words.read(text());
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

  /** Makes a value of a row. */
  interface Reader<T> {
    T read(Row row) throws SQLException;
  }
}
