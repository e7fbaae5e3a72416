package dev.squirrelmq.store;

import dev.squirrelmq.engine.store.Store;
import dev.squirrelmq.engine.store.Tables;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Runs transactions: writes on one connection that stays open, reads on a pool. */
final class Transactions implements AutoCloseable {
  private final Dialect dialect;
  private final DataSource writers;
  private final DataSource readers;
  private @Nullable Sql writer;

  /** Both sources must give connections with auto-commit off. */
  Transactions(Dialect dialect, DataSource writers, DataSource readers) {
    this.dialect = dialect;
    this.writers = writers;
    this.readers = readers;
  }

  <T> T write(Function<Tables, T> work) {
    Sql sql = writer != null ? writer : Sql.open(writers, dialect);
    writer = null;
    try {
      T result = work.apply(new SqlTables(sql));
      sql.commit();
      writer = sql;
      return result;
    } finally {
      if (writer == null) {
        sql.close();
      }
    }
  }

  <T> T read(Function<Sql, T> work) {
    try (Sql sql = Sql.open(readers, dialect)) {
      return work.apply(sql);
    }
  }

  Store.Installation installation() {
    return read(
        sql ->
            sql.query(
                    "SELECT id, secret FROM installation",
                    row -> new Store.Installation(row.text(), row.text()))
                .get(0));
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
    }
  }
}
