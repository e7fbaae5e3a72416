package dev.squirrelmq.javaapi;

import com.zaxxer.hikari.HikariDataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class PostgresTest extends DatabaseContract {
  @AutoClose private static final HikariDataSource POOL = Pools.postgres();

  @Override
  HikariDataSource shared() {
    return POOL;
  }

  @Override
  HikariDataSource empty() {
    return Pools.postgres();
  }
}
