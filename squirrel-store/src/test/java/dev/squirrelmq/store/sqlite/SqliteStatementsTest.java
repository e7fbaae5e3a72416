package dev.squirrelmq.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.store.sql.BulkOperation;
import dev.squirrelmq.store.sql.BulkStatement;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.store.sql.SqlSession;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.sqlite.SQLiteConfig;

class SqliteStatementsTest {
  private static SqlSession sql;

  @BeforeAll
  static void open(@TempDir Path folder) {
    var source = SqliteFile.source(folder.resolve("squirrel.db"), new SQLiteConfig());
    Schema.migrate(source, SqliteDialect.INSTANCE);
    sql = SqlSession.open(source, SqliteDialect.INSTANCE);
  }

  @AfterAll
  static void close() {
    sql.close();
  }

  @ParameterizedTest
  @EnumSource
  void aStatementScansNoTable(BulkOperation operation) {
    BulkStatement statement = SqliteStatements.of(operation);
    List<String> texts =
        statement instanceof MultiRowStatement multiRow
            ? multiRow.texts()
            : List.of(((SingleRowStatement) statement).sql());
    for (String text : texts) {
      assertThat(plan(text))
          .noneMatch(step -> step.matches("SCAN [a-z].*|.*AUTOMATIC.*"))
          .noneMatch(
              step ->
                  step.matches(
                          "SEARCH (delivery|schedule|order_key) .*\\((app|subscription)_id=\\?\\)")
                      && operation != BulkOperation.FIND_OLDEST_PENDING
                      && operation != BulkOperation.REMOVE_ORDER_KEYS_OF_SUBSCRIPTIONS);
    }
  }

  @Test
  void rowsAreStoredAsGivenWhereverTheirSharedValuesChange() throws SQLException {
    sql.update("CREATE TEMP TABLE t (a, b, c)");
    List<Object[]> rows = new ArrayList<>();
    for (int size : new int[] {1, 2, 3, 8, 11, 32, 43, 75, 1}) {
      String shared = size % 2 == 0 ? null : "group of " + size;
      IntStream.range(0, size)
          .forEach(i -> rows.add(new Object[] {shared, "b" + size, i % 3 == 0 ? null : "c" + i}));
    }

    new MultiRowStatement(2, 1, list -> "INSERT INTO t SELECT ?, ?, * FROM (VALUES " + list + ")")
        .run(sql, rows, statement -> statement.executeUpdate());

    assertThat(
            sql.query(
                "SELECT json_array(a, b, c) FROM t ORDER BY rowid",
                row -> row.text().replace("\"", "").replace(",", ", ")))
        .isEqualTo(rows.stream().map(Arrays::toString).toList());
  }

  private static List<String> plan(String text) {
    return sql.query(
        "EXPLAIN QUERY PLAN " + text,
        row -> {
          row.number();
          row.number();
          row.number();
          return row.text();
        });
  }
}
