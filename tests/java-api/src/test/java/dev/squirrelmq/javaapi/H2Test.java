package dev.squirrelmq.javaapi;

import com.zaxxer.hikari.HikariDataSource;
import org.junit.jupiter.api.AutoClose;

class H2Test extends DatabaseContract {
  @AutoClose private static final HikariDataSource POOL = Pools.h2();

  @Override
  HikariDataSource shared() {
    return POOL;
  }

  @Override
  HikariDataSource empty() {
    return Pools.h2();
  }
}
