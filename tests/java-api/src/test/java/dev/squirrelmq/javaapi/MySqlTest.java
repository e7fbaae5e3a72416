package dev.squirrelmq.javaapi;

import com.zaxxer.hikari.HikariDataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

/** MySQL plans and locks differently from MariaDB. */
@Tag("servers")
@Tag("matrix")
class MySqlTest extends DatabaseContract {
  @AutoClose private static final HikariDataSource POOL = Pools.mySql();

  @Override
  HikariDataSource shared() {
    return POOL;
  }

  @Override
  HikariDataSource empty() {
    return Pools.mySql();
  }
}
