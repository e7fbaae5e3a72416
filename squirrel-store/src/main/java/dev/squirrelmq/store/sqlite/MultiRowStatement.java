package dev.squirrelmq.store.sqlite;

import static java.util.Collections.nCopies;

import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.SqlSession;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement with a VALUES list, which takes several rows at once. The driver needs as long to
 * bind a row as SQLite needs to store it. So the leading parameters, which are usually equal from
 * one row to the next, stand outside the list and are bound once.
 */
final class MultiRowStatement implements BulkStatement {
  /** The list has only these lengths, so that few statements have to be prepared. */
  private static final int[] LIST_LENGTHS = {32, 8, 2, 1};

  private final int shared;
  private final List<Variant> variants;

  /**
   * @param shared how many leading parameters stand before the list
   * @param listed how many further parameters each row has in the list
   * @param sql the statement around a list of placeholders, such as {@code (?, ?), (?, ?)}
   */
  MultiRowStatement(int shared, int listed, UnaryOperator<String> sql) {
    this.shared = shared;
    String row = "(" + String.join(", ", nCopies(listed, "?")) + ")";
    variants =
        IntStream.of(LIST_LENGTHS)
            .mapToObj(rows -> new Variant(rows, sql.apply(String.join(", ", nCopies(rows, row)))))
            .toList();
  }

  @Override
  public void run(SqlSession session, List<@Nullable Object[]> rows, Execution execution)
      throws SQLException {
    int next = 0;
    while (next < rows.size()) {
      int end = endOfGroup(rows, next);
      for (Variant variant : variants) {
        for (; end - next >= variant.rows(); next += variant.rows()) {
          PreparedStatement statement = session.prepare(variant.sql());
          bind(statement, rows.subList(next, next + variant.rows()));
          execution.execute(statement);
          // A statement that stays prepared would keep its last bodies in the heap.
          statement.clearParameters();
        }
      }
    }
  }

  /** The texts that run, one for each length of the list. */
  List<String> texts() {
    return variants.stream().map(Variant::sql).toList();
  }

  /** The index of the first row whose shared parameters differ from those at the start. */
  private int endOfGroup(List<@Nullable Object[]> rows, int start) {
    int end = start + 1;
    while (end < rows.size()
        && Arrays.equals(rows.get(start), 0, shared, rows.get(end), 0, shared)) {
      end++;
    }
    return end;
  }

  private void bind(PreparedStatement statement, List<@Nullable Object[]> group)
      throws SQLException {
    int parameter = 0;
    for (int column = 0; column < shared; column++) {
      statement.setObject(++parameter, group.get(0)[column]);
    }
    for (@Nullable Object[] row : group) {
      for (int column = shared; column < row.length; column++) {
        statement.setObject(++parameter, row[column]);
      }
    }
  }

  private record Variant(int rows, String sql) {}
}
