package dev.squirrelmq.store.sql;

import dev.squirrelmq.engine.auth.Secret;
import dev.squirrelmq.engine.spi.store.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stored format's version, and the migrations that lead to it. */
public final class Schema {
  /** The number of the latest migration. */
  public static final int VERSION = 2;

  public static final String HISTORY = "squirrel_schema_history";

  private static final Logger LOG = LoggerFactory.getLogger(Schema.class);

  /** Running nodes are held up while a migration waits for a lock, and catch up in this time. */
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private Schema() {}

  /** Reads the version from the history table, and refuses a database that is too new. */
  public static int version(SqlSession sql, String place) {
    int found =
        sql.query("SELECT version FROM " + HISTORY + " WHERE success", ResultRow::integer).stream()
            .reduce(0, Math::max);
    if (found > VERSION) {
      throw new StoreException(
          place
              + " has format version "
              + found
              + ", from a newer Squirrel; this one reads up to version "
              + VERSION,
          null,
          true);
    }
    return found;
  }

  public static StoreException foreign(String place) {
    return new StoreException(
        place + " holds tables that are not Squirrel's; give it an empty one", null, true);
  }

  /**
   * Nodes that start together take turns under Flyway's lock. Each migration commits together with
   * its line in the history, so a node that is killed leaves the format as it was before or after.
   */
  public static void migrate(DataSource source, SqlDialect dialect) {
    Flyway flyway =
        Flyway.configure(Schema.class.getClassLoader())
            .dataSource(source)
            .table(HISTORY)
            .skipDefaultCallbacks(true)
            .locations("classpath:" + dialect.migrations())
            .placeholders(
                Map.of("installation", UUID.randomUUID().toString(), "secret", Secret.newToken()))
            .lockRetryCount(-1)
            .configuration(dialect.migrationSettings())
            .load();
    while (!tryMigrate(flyway, dialect)) {
      LOG.warn(
          "The upgrade of the database waits for another session's transaction, such as a backup");
      try {
        Thread.sleep(PAUSE.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new StoreException("the upgrade of the database was interrupted", e, true);
      }
    }
  }

  private static boolean tryMigrate(Flyway flyway, SqlDialect dialect) {
    try {
      flyway.migrate();
      return true;
    } catch (FlywayException e) {
      SQLException cause = sqlCause(e);
      if (cause != null && dialect.isLockConflict(cause)) {
        return false;
      }
      throw new StoreException(
          "the database could not be set up: "
              + String.valueOf(e.getMessage()).strip().replaceAll("[\\s-]{2,}|\\s", " "),
          cause == null ? e : cause,
          true);
    }
  }

  private static @Nullable SQLException sqlCause(Throwable failure) {
    if (failure instanceof SQLException cause) {
      return cause;
    }
    return failure.getCause() == null ? null : sqlCause(failure.getCause());
  }
}
