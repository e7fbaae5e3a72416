package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteConfig;

class SqliteFormsTest {
  private static final int COLUMNS = 6;
  private static final int ROWS = 32 + 8 + 2 + 1;

  private final Bulk insert =
      new Bulk(
          "INSERT INTO t (a, b, c, d, e, f) VALUES (:text, :text, :text, :text, :text, :text)");
  private final Bulk select = new Bulk("SELECT b FROM t WHERE a = :text AND b = :text");

  /** Rows that differ in the columns whose bits are set; every third of those values is null. */
  private static List<Object[]> rows(int differing) {
    return IntStream.range(0, ROWS)
        .mapToObj(
            row ->
                IntStream.range(0, COLUMNS)
                    .mapToObj(
                        column ->
                            (differing & 1 << column) == 0
                                ? "all" + column
                                : (row + column) % 3 == 0 ? null : row + "/" + column)
                    .toArray())
        .toList();
  }

  private static Sql open() {
    Sql sql =
        Sql.open(SqliteFile.source(Databases.sqliteFile(), new SQLiteConfig()), Dialect.SQLITE);
    sql.update("CREATE TEMP TABLE t (a, b, c, d, e, f)");
    return sql;
  }

  @Test
  void rowsAreStoredAsGivenWhicheverValuesTheyShare() {
    try (Sql sql = open()) {
      List<List<Object>> given = new ArrayList<>();
      for (int differing = 0; differing < 1 << COLUMNS; differing++) {
        List<Object[]> rows = rows(differing);
        sql.updateEach(insert, rows, row -> row);
        rows.forEach(row -> given.add(Arrays.asList(row)));
      }
      List<List<Object>> stored =
          sql.query(
              "SELECT * FROM t ORDER BY rowid",
              row -> {
                List<Object> values = new ArrayList<>();
                while (values.size() < COLUMNS) {
                  values.add(row.textOrNull());
                }
                return values;
              });
      assertThat(stored).isEqualTo(given);
    }
  }

  @Test
  void aQueryFindsEachRowsOwnMatch() {
    try (Sql sql = open()) {
      List<Object[]> rows = rows(0b10);
      sql.updateEach(insert, rows, row -> row);
      assertThat(sql.queryEach(select, Row::text, rows, row -> Arrays.copyOf(row, 2)))
          .containsExactlyInAnyOrderElementsOf(
              rows.stream().filter(row -> row[1] != null).map(row -> (String) row[1]).toList());
    }
  }

  @Test
  void theStatementsAreFewHoweverTheRowsVary() {
    Set<Integer> layouts = new HashSet<>();
    for (int differing = 0; differing < 1 << COLUMNS; differing++) {
      layouts.add(insert.forSqlite().suiting(rows(differing)).get(0).own());
    }
    assertThat(layouts).hasSize(SqliteForms.MOST_LAYOUTS + 1);
  }
}
