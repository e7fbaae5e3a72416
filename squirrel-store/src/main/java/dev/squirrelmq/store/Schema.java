package dev.squirrelmq.store;

import dev.squirrelmq.engine.access.Secret;
import dev.squirrelmq.engine.store.StoreException;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** The stored format's version, and the migrations that lead to it. */
final class Schema {
  /** The number of the latest migration. */
  static final int VERSION = 1;

  static final String HISTORY = "squirrel_schema_history";

  private Schema() {}

  /** The version of a database that has a history table. A newer one is refused. */
  static int version(Sql sql, String place) {
    int found =
        sql.query(
                "SELECT max(CAST(version AS INTEGER)) FROM " + HISTORY + " WHERE success",
                Row::integer)
            .get(0);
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

  static StoreException foreign(String place) {
    return new StoreException(
        place + " holds tables that are not Squirrel's; give it an empty one", null, true);
  }

  /** Nodes that start together take turns under Flyway's lock. */
  static void migrate(DataSource source, Dialect dialect) {
    try {
      Flyway.configure(Schema.class.getClassLoader())
          .dataSource(source)
          .table(HISTORY)
          .skipDefaultCallbacks(true)
          .locations("classpath:dev/squirrelmq/store/" + dialect.name().toLowerCase(Locale.ROOT))
          .placeholders(
              Map.of("installation", UUID.randomUUID().toString(), "secret", Secret.newToken()))
          .load()
          .migrate();
    } catch (FlywayException e) {
      throw new StoreException(
          "the database could not be set up: "
              + String.valueOf(e.getMessage()).strip().replaceAll("[\\s-]{2,}|\\s", " "),
          e,
          true);
    }
  }
}
