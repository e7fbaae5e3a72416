package dev.squirrelmq.javaapi;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.MariaDb;
import dev.squirrelmq.testbed.MySql;
import dev.squirrelmq.testbed.Postgres;
import java.util.UUID;

/** Connection pools on new, empty databases. */
final class Pools {
  private Pools() {}

  static HikariDataSource h2() {
    return on(new Database("jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=60000", "sa", ""));
  }

  static HikariDataSource postgres() {
    return on(Postgres.shared().newDatabase());
  }

  static HikariDataSource mySql() {
    return on(MySql.shared().newDatabase());
  }

  /** Without auto-commit, as pools for JPA often are. */
  static HikariDataSource mariaDb() {
    HikariDataSource pool = on(MariaDb.shared().newDatabase());
    pool.setAutoCommit(false);
    return pool;
  }

  static HikariDataSource on(Database database) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(database.url());
    pool.setUsername(database.user());
    pool.setPassword(database.password());
    pool.setMinimumIdle(1);
    pool.setMaximumPoolSize(20);
    return pool;
  }
}
