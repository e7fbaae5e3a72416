package dev.squirrelmq.store.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.json.Json;
import dev.squirrelmq.store.sql.SqlSession;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement that takes all rows as one JSON array of arrays, and joins them to a table. MySQL has
 * no array parameters, and {@code JSON_TABLE} is the one substitute that MariaDB shares.
 */
final class JsonStatement implements TextStatement {
  private static final String ROWS = "ROWS";

  private final String sql;
  private final int uses;

  /**
   * @param columns the name and type of each parameter of a row, separated by commas
   * @param sql the statement, in which {@code ROWS} stands for the table of these rows
   */
  JsonStatement(String columns, String sql) {
    String[] each = columns.split(",", -1);
    String table =
        IntStream.range(0, each.length)
            .mapToObj(i -> withCharacterSet(each[i].strip()) + " PATH '$[" + i + "]'")
            .collect(Collectors.joining(", ", "JSON_TABLE(?, '$[*]' COLUMNS (", ")) AS r"));
    String[] around = sql.split(ROWS, -1);
    this.sql = String.join(table, around);
    this.uses = around.length - 1;
  }

  @Override
  public List<BoundSql> bind(SqlSession session, List<@Nullable Object[]> rows) {
    List<BoundSql> parts = new ArrayList<>();
    for (List<@Nullable Object[]> group : Packets.split(rows, Integer.MAX_VALUE)) {
      String json =
          new String(Json.write(group.stream().map(JsonStatement::wellFormed).toList()), UTF_8);
      parts.add(
          new BoundSql(
              session.withTables(sql),
              Collections.nCopies(uses, json),
              uses * Packets.sizeAsText(group),
              false));
    }
    return parts;
  }

  /** Otherwise MariaDB gives a text the database's character set. */
  private static String withCharacterSet(String column) {
    return column.contains("VARCHAR") ? column + " CHARACTER SET utf8mb4" : column;
  }

  /** The server refuses JSON with half a surrogate pair. Drivers store that as a question mark. */
  private static List<@Nullable Object> wellFormed(@Nullable Object[] row) {
    List<@Nullable Object> values = new ArrayList<>(row.length);
    for (Object value : row) {
      values.add(value instanceof String text ? new String(text.getBytes(UTF_8), UTF_8) : value);
    }
    return values;
  }
}
