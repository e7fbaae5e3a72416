package dev.squirrelmq.store.postgresql;

import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.store.sql.SqlSession;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** The address of a PostgreSQL database, and the credentials for it. */
public record PostgresServer(String url, @Nullable String user, @Nullable String password) {
  private static final int CONNECT_SECONDS = 5;

  /** Connections that give up on a server that has been silent for the given time; 0 is never. */
  public PGSimpleDataSource source(int silenceSeconds) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setConnectTimeout(CONNECT_SECONDS);
    source.setLoginTimeout(2 * CONNECT_SECONDS);
    source.setSocketTimeout(silenceSeconds);
    source.setTcpKeepAlive(true);
    // The details of an error quote rows, and rows hold secrets.
    source.setLogServerErrorDetail(false);
    try {
      source.setUrl(url);
    } catch (IllegalArgumentException e) {
      // The driver's message repeats the URL, which may hold a password.
      throw new StoreException(
          "the database URL must look like jdbc:postgresql://HOST:PORT/DATABASE", null, true);
    }
    if (user != null) {
      source.setUser(user);
    }
    if (password != null) {
      source.setPassword(password);
    }
    return source;
  }

  /** Brings the schema up to date. */
  public void migrate() {
    int version;
    try (SqlSession sql = SqlSession.open(source(0), PostgresDialect.INSTANCE)) {
      if (!sql.query("SHOW server_encoding", ResultRow::text).equals(List.of("UTF8"))) {
        throw new StoreException("the PostgreSQL database must have the encoding UTF8", null, true);
      }
      List<String> tables =
          sql.query(
              "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()",
              ResultRow::text);
      if (!tables.isEmpty() && !tables.contains(Schema.HISTORY)) {
        throw Schema.foreign("the PostgreSQL schema (currentSchema in the URL, else public)");
      }
      version = tables.isEmpty() ? 0 : Schema.version(sql, "the PostgreSQL database");
    } catch (StoreException e) {
      throw e.getCause() instanceof SQLException
          ? new StoreException("PostgreSQL cannot be used: " + e.getMessage(), e, true)
          : e;
    }
    if (version < Schema.VERSION) {
      Schema.migrate(source(0), PostgresDialect.INSTANCE);
    }
  }

  @Override
  public String toString() {
    return "PostgreSQL";
  }
}
