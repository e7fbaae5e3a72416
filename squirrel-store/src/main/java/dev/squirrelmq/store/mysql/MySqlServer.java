package dev.squirrelmq.store.mysql;

import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.store.sql.SqlSession;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.export.HaMode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The address of a MySQL or MariaDB database, and the credentials for it. */
public record MySqlServer(String url, @Nullable String user, @Nullable String password) {
  private static final Logger LOG = LoggerFactory.getLogger(MySqlServer.class);

  /** Below a pool's wait for a connection, so that a dead host leaves time for the next one. */
  private static final int CONNECT_MILLIS = 2000;

  private static final int TRIES_AT_START = 3;

  /** Connections that give up on a server that has been silent for the given time; 0 is never. */
  DataSource source(int silenceSeconds) {
    // The options that the store relies on are set last, since the URL may be an application's.
    Configuration.Builder options =
        parse().toBuilder()
            .socketTimeout(silenceSeconds * 1000)
            .allowMultiQueries(true)
            .useServerPrepStmts(false)
            .useAffectedRows(false)
            .cacheCodecs(true)
            .defaultFetchSize(0)
            .allowLocalInfile(false)
            .dumpQueriesOnException(false)
            .pool(false);
    if (user != null) {
      options.user(user);
    }
    if (password != null) {
      options.password(password);
    }
    return new PrimarySource(options.build(), new PreferredTls(url));
  }

  /** Checks the server's settings, and brings the schema up to date. */
  void migrate() {
    try (SqlSession sql = open()) {
      ServerSettings.read(sql).check();
      if (version(sql) < Schema.VERSION) {
        awaitTurn(sql);
        if (hasHistory(sql)) {
          // DDL is not rolled back, so each migration is written to be run again after a failure.
          sql.update("DELETE FROM " + Schema.HISTORY + " WHERE NOT success");
        }
        Schema.migrate(source(0), MySqlDialect.INSTANCE);
      }
    }
  }

  /** A connection of its own for work at the start, which may take any time. */
  SqlSession open() {
    DataSource source = source(0);
    for (int tries = 1; ; tries++) {
      try {
        return SqlSession.open(source, MySqlDialect.INSTANCE);
      } catch (StoreException e) {
        // A JVM that starts with little processor time needs seconds for its first handshake.
        if (tries == TRIES_AT_START || !String.valueOf(e.getMessage()).contains("timeout")) {
          throw new StoreException("MySQL cannot be used: " + e.getMessage(), e, true);
        }
      }
    }
  }

  /** The format's version, or 0 if the database holds none of Squirrel's tables. */
  static int version(SqlSession sql) {
    return hasHistory(sql) ? Schema.version(sql, "the MySQL database") : 0;
  }

  @Override
  public String toString() {
    return "MySQL";
  }

  private static boolean hasHistory(SqlSession sql) {
    return !sql.query(
            "SELECT 1 FROM information_schema.tables WHERE table_schema = database() AND table_name = ?",
            ResultRow::number,
            Schema.HISTORY)
        .isEmpty();
  }

  /** Flyway's own lock does not cover the baseline. This lock ends with the connection. */
  private static void awaitTurn(SqlSession sql) {
    String lock = "SELECT get_lock(left(concat('squirrel.', database()), 64), 10)";
    while (!sql.query(lock, ResultRow::flag).get(0)) {
      LOG.info("Waiting for another node that sets up the database");
    }
  }

  private Configuration parse() {
    Properties defaults = new Properties();
    defaults.setProperty("connectTimeout", String.valueOf(CONNECT_MILLIS));
    // Without TLS, MySQL's default login needs the server's public key.
    defaults.setProperty("allowPublicKeyRetrieval", "true");
    String forDriver = PreferredTls.forDriver(url).replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
    Configuration parsed;
    try {
      parsed = Configuration.parse(forDriver, defaults);
    } catch (SQLException | RuntimeException e) {
      // The driver's message may repeat the URL, which may hold a password.
      parsed = null;
    }
    if (parsed == null
        || parsed.haMode() != HaMode.NONE
        || parsed.addresses().isEmpty()
        || parsed.database() == null) {
      throw new StoreException(
          "the database URL must look like jdbc:mysql://HOST:PORT/DATABASE, with options of MariaDB"
              + " Connector/J such as sslMode=disable, trust, verify-ca or verify-full",
          null,
          true);
    }
    return parsed;
  }
}
