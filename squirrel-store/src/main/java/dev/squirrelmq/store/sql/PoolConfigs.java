package dev.squirrelmq.store.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;

/** The settings that all connection pools share. */
public final class PoolConfigs {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

  private PoolConfigs() {}

  /** A pool for transactions, which connects when it is first asked. */
  public static HikariConfig of(String name, DataSource source, int size, String setup) {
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
    config.setExceptionOverride(new EvictOnFailure());
    return config;
  }

  /** A failure may mean that the server has become a read-only standby, which no check shows. */
  private static final class EvictOnFailure implements SQLExceptionOverride {
    @java.lang.Override
    public Override adjudicate(SQLException failure) {
      return Override.MUST_EVICT;
    }
  }
}
