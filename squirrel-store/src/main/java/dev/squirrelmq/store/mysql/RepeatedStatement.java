package dev.squirrelmq.store.mysql;

import static java.util.Collections.nCopies;

import dev.squirrelmq.store.sql.SqlSession;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement whose middle part is repeated for each row: a VALUES list, an IN list or a union. The
 * driver writes the values into the text, so any length costs one round trip.
 *
 * @param uses how many times the part takes the row's parameters
 */
record RepeatedStatement(
    String start, String part, String separator, String end, int uses, int mostRows)
    implements TextStatement {
  /** Each query of a union takes an entry in the server's table cache, which others need too. */
  private static final int QUERIES_IN_A_UNION = 100;

  /** MariaDB turns a longer list into a subquery, and may then scan the table. */
  private static final int VALUES_IN_A_LIST = 999;

  /** The start, an IN list with one value for each row, and the end. */
  static RepeatedStatement in(String start, String end) {
    return new RepeatedStatement(start + " IN (", "?", ", ", ") " + end, 1, VALUES_IN_A_LIST);
  }

  /** The start, a VALUES list with a row for the given columns, and the end. */
  static RepeatedStatement values(String start, String columns, String end) {
    String row = "(" + String.join(", ", nCopies(columns.split(",", -1).length, "?")) + ")";
    return new RepeatedStatement(
        start + " (" + columns + ") VALUES ", row, ", ", " " + end, 1, Integer.MAX_VALUE);
  }

  static RepeatedStatement insert(String table, String columns) {
    return values("INSERT INTO " + table, columns, "");
  }

  /** The start, and a union of the query for each row. */
  static RepeatedStatement union(String start, String query, int uses) {
    return new RepeatedStatement(start + " ", query, " UNION ALL ", "", uses, QUERIES_IN_A_UNION);
  }

  @Override
  public List<BoundSql> bind(SqlSession session, List<@Nullable Object[]> rows) {
    List<BoundSql> parts = new ArrayList<>();
    for (List<@Nullable Object[]> group : Packets.split(rows, mostRows)) {
      String sql =
          session.withTables(start)
              + String.join(separator, nCopies(group.size(), session.withTables(part)))
              + end;
      List<@Nullable Object> values = new ArrayList<>();
      for (@Nullable Object[] row : group) {
        nCopies(uses, Arrays.asList(row)).forEach(values::addAll);
      }
      parts.add(
          new BoundSql(
              sql, values, uses * Packets.sizeAsText(group), Packets.isOversized(group.get(0))));
    }
    return parts;
  }
}
