package dev.squirrelmq.store.postgresql;

import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.SqlSession;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A statement that takes one array for each column, so that any number of rows costs one round
 * trip. Each parameter has a cast, such as {@code ?::int8[]}, which also tells the type to bind.
 */
final class ArrayStatement implements BulkStatement {
  private static final Pattern CAST = Pattern.compile("\\?::(\\w+)\\[]");

  private final String sql;
  private final List<String> types;

  ArrayStatement(String sql) {
    this.sql = sql;
    this.types = CAST.matcher(sql).results().map(cast -> cast.group(1)).toList();
  }

  @Override
  public void run(SqlSession session, List<@Nullable Object[]> rows, Execution execution)
      throws SQLException {
    PreparedStatement statement = session.prepare(sql);
    bind(statement, 0, rows);
    execution.execute(statement);
    // A statement that stays prepared would keep its last rows in the heap.
    statement.clearParameters();
  }

  String text(SqlSession session) {
    return session.withTables(sql);
  }

  /** Sets the parameters after those that are bound already, and returns how many are bound now. */
  int bind(PreparedStatement statement, int bound, List<@Nullable Object[]> rows)
      throws SQLException {
    for (int column = 0; column < types.size(); column++) {
      String type = types.get(column);
      @Nullable Object[] values = newArray(type, rows.size());
      for (int row = 0; row < values.length; row++) {
        values[row] = rows.get(row)[column];
      }
      statement.setArray(bound + column + 1, statement.getConnection().createArrayOf(type, values));
    }
    return bound + types.size();
  }

  /** The driver sends an array in binary form only if it has the matching Java type. */
  private static @Nullable Object[] newArray(String type, int length) {
    return switch (type) {
      case "int8" -> new Long[length];
      case "int4" -> new Integer[length];
      case "bool" -> new Boolean[length];
      case "text" -> new String[length];
      case "bytea" -> new byte[length][];
      default -> throw new IllegalArgumentException("no array type for " + type);
    };
  }
}
