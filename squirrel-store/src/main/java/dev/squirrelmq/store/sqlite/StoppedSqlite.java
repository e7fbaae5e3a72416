package dev.squirrelmq.store.sqlite;

import dev.squirrelmq.store.sql.SqlSession;
import dev.squirrelmq.store.sql.StoppedStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import org.sqlite.SQLiteConfig;

/** A SQLite file on one side of a copy. */
public final class StoppedSqlite implements StoppedStore {
  private final SqliteFile file;
  private final SqlSession sql;

  private StoppedSqlite(SqliteFile file) {
    this.file = file;
    sql =
        SqlSession.open(SqliteFile.source(file.path(), new SQLiteConfig()), SqliteDialect.INSTANCE)
            .forTransactions("PRAGMA synchronous = FULL");
  }

  public static StoppedStore hold(Path path, boolean mayBeNew) {
    if (!mayBeNew
        && (!Files.isRegularFile(path) || SqliteFile.inspect(path.toAbsolutePath()) == 0)) {
      throw StoppedStore.missing("at " + path);
    }
    // Opening it brings it to the present format, and refuses it while a node runs.
    SqliteStore.open(path, InstantSource.system()).close();
    SqliteFile file = SqliteFile.hold(path);
    try {
      return new StoppedSqlite(file);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public SqlSession sql() {
    return sql;
  }

  @Override
  public void close() {
    sql.close();
    file.close();
  }
}
