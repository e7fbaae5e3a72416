package dev.squirrelmq.javaapi;

import com.zaxxer.hikari.HikariDataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class MariaDbTest extends DatabaseContract {
  @AutoClose private static final HikariDataSource POOL = Pools.mariaDb();

  @Override
  HikariDataSource shared() {
    return POOL;
  }

  @Override
  HikariDataSource empty() {
    return Pools.mariaDb();
  }
}
