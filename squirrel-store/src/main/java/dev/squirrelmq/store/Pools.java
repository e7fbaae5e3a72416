package dev.squirrelmq.store;

import com.zaxxer.hikari.HikariConfig;
import java.time.Duration;
import javax.sql.DataSource;

/** What all connection pools have in common. */
final class Pools {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

  private Pools() {}

  /** A pool for transactions, which connects when it is first asked. */
  static HikariConfig config(String name, DataSource source, int size, String setup) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("squirrel-" + name);
    config.setDataSource(source);
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(0);
    config.setAutoCommit(false);
    config.setConnectionInitSql(setup);
    config.setIsolateInternalQueries(true);
    config.setConnectionTimeout(LONGEST_WAIT.toMillis());
    config.setValidationTimeout(LONGEST_WAIT.toMillis() / 2);
    config.setInitializationFailTimeout(-1);
    return config;
  }
}
