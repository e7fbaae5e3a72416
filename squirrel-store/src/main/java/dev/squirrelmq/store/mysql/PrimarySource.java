package dev.squirrelmq.store.mysql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.MariaDbDataSource;

/**
 * Connects to the first host of the URL that takes writes, and replaces the server's defaults for
 * the session. A replica is refused for reads too, because its rows may be outdated.
 */
final class PrimarySource extends MariaDbDataSource {
  private static final String SESSION =
      """
      SET NAMES utf8mb4 COLLATE utf8mb4_bin;
      SET sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00',
        autocommit = 1, completion_type = 'NO_CHAIN', default_storage_engine = InnoDB,
        auto_increment_increment = 1, auto_increment_offset = 1, foreign_key_checks = 1,
        sql_safe_updates = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615,
        max_sort_length = 8192, optimizer_switch = 'semijoin=off,materialization=off',
        innodb_lock_wait_timeout = 12;
      SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ WRITE;
      """
          + MySqlDialect.WHILE_IDLE;

  /** Makes the failure an outage, whichever state the server gave it. */
  private static final String CANNOT_CONNECT = "08001";

  private final Configuration configuration;
  private final PreferredTls tls;
  private volatile int lastGoodHost;

  PrimarySource(Configuration configuration, PreferredTls tls) {
    this.configuration = configuration;
    this.tls = tls;
  }

  @Override
  public Connection getConnection() throws SQLException {
    List<HostAddress> hosts = configuration.addresses();
    List<String> failures = new ArrayList<>();
    int first = lastGoodHost;
    for (int i = 0; i < hosts.size(); i++) {
      int host = (first + i) % hosts.size();
      try {
        Connection connection = connect(hosts.get(host));
        lastGoodHost = host;
        return connection;
      } catch (SQLException e) {
        failures.add(e.getMessage());
      }
    }
    throw new SQLException(String.join("; ", failures), CANNOT_CONNECT);
  }

  /** The URL's timeout applies, whatever a pool asks for. */
  @Override
  public void setLoginTimeout(int seconds) {}

  private Connection connect(HostAddress host) throws SQLException {
    Connection connection = tls.connect(configuration, host);
    try (Statement statement = connection.createStatement();
        ResultSet readOnly = statement.executeQuery("SELECT @@read_only; " + SESSION)) {
      readOnly.next();
      // Newer versions of MariaDB answer with a word.
      if (!List.of("0", "OFF").contains(readOnly.getString(1))) {
        throw new SQLException(
            host.host + ":" + host.port + " has read_only on; Squirrel needs the primary");
      }
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }
}
