package dev.squirrelmq.store.postgresql;

import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.store.sql.SqlSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** The address of a PostgreSQL database, and the credentials for it. */
public record PostgresServer(String url, @Nullable String user, @Nullable String password) {
  /** Below a pool's wait for a connection, so that a dead host leaves time for the next one. */
  private static final int CONNECT_SECONDS = 2;

  private static final int HANDSHAKE_SECONDS = 5;
  private static final int LOGIN_SECONDS = 30;

  /**
   * The driver goes straight to the host that it knows as the primary for this long. It tries the
   * other hosts as soon as that one fails.
   */
  private static final int HOST_RECHECK_SECONDS = 24 * 60 * 60;

  /**
   * Makes the schema that the URL names, unless another node has just made it. A schema with the
   * user's name comes first in the default search path, so it would hide an application's tables.
   */
  private static final String CREATE_SCHEMA =
      """
      DO $$ DECLARE wanted TEXT; BEGIN
        IF current_schema() IS NULL THEN
          wanted := (parse_ident(split_part(current_setting('search_path'), ',', 1)))[1];
          IF wanted = current_user THEN
            RAISE 'the schema "%" is missing, and is not created because it has the name of the user;'
              ' give currentSchema another name', wanted;
          END IF;
          EXECUTE format('CREATE SCHEMA %I', wanted);
        END IF;
      EXCEPTION WHEN duplicate_schema OR unique_violation THEN NULL;
      END $$""";

  /** Connections that give up on a server that has been silent for the given time; 0 is never. */
  public PGSimpleDataSource source(int silenceSeconds) {
    PGSimpleDataSource source = new Source(silenceSeconds);
    source.setConnectTimeout(CONNECT_SECONDS);
    source.setLoginTimeout(LOGIN_SECONDS);
    // In a failover the address may lead to a standby for a while, and a pool would keep it.
    source.setTargetServerType("primary");
    source.setHostRecheckSeconds(HOST_RECHECK_SECONDS);
    source.setSocketTimeout(HANDSHAKE_SECONDS);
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
      requireOwnSession(sql);
      if (!sql.query("SHOW server_encoding", ResultRow::text).equals(List.of("UTF8"))) {
        throw new StoreException("the PostgreSQL database must have the encoding UTF8", null, true);
      }
      if (source(0).getCurrentSchema() != null) {
        sql.update(CREATE_SCHEMA);
      }
      List<String> tables =
          sql.query(
              "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()",
              ResultRow::text);
      if (!tables.isEmpty() && !tables.contains(Schema.HISTORY)) {
        throw new StoreException(
            "the PostgreSQL schema holds tables that are not Squirrel's; give it a schema of its own,"
                + " for example with ?currentSchema=squirrel_mq in the URL",
            null,
            true);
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

  /**
   * A pooler in transaction mode lends a session for one transaction only. That would silently drop
   * the settings that make commits durable, and the signals of other nodes. It shows in two
   * connections that share a server process, or in one that moves between processes.
   */
  private void requireOwnSession(SqlSession first) {
    try (SqlSession second = SqlSession.open(source(0), PostgresDialect.INSTANCE)) {
      // In this order, a pooler that hands out its sessions in turn is found too.
      long one = process(first);
      long other = process(second);
      if (one == other || other != process(second) || one != process(first)) {
        throw new StoreException(
            "the database URL leads to a pooler in transaction mode, such as PgBouncer. A node"
                + " needs sessions of its own for LISTEN and for its durability settings. Connect"
                + " to PostgreSQL directly, or give Squirrel's database pool_mode=session",
            null,
            true);
      }
    }
  }

  private static long process(SqlSession sql) {
    return sql.query("SELECT pg_backend_pid()", ResultRow::number).get(0);
  }

  @Override
  public String toString() {
    return "PostgreSQL";
  }

  /** The driver has one timeout for logins and queries, but a frozen host must be left sooner. */
  private static final class Source extends PGSimpleDataSource {
    private static final long serialVersionUID = 1L;
    private final int silenceSeconds;

    Source(int silenceSeconds) {
      this.silenceSeconds = silenceSeconds;
    }

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password)
        throws SQLException {
      Connection connection = super.getConnection(user, password);
      connection.setNetworkTimeout(Runnable::run, silenceSeconds * 1000);
      return connection;
    }
  }
}
