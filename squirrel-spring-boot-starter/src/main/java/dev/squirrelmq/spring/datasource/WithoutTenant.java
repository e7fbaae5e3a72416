package dev.squirrelmq.spring.datasource;

import dev.squirrelmq.client.internal.DaemonThreads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.AbstractDataSource;

/**
 * An opaque data source as the relay finds it after a restart: on a thread that has no tenant. If
 * it refuses such a thread, the pool behind it serves instead.
 */
final class WithoutTenant extends AbstractDataSource {
  private static final Executor THREADS =
      Executors.newCachedThreadPool(DaemonThreads.named("squirrel-connect"));

  private final DataSource opaque;

  WithoutTenant(DataSource opaque) {
    this.opaque = opaque;
  }

  @Override
  public Connection getConnection() throws SQLException {
    try {
      return CompletableFuture.supplyAsync(this::connect, THREADS).join();
    } catch (CompletionException refused) {
      DataSource pool = DataSourceRouting.innermost(opaque);
      if (pool == opaque) {
        throw new SQLException(
            "the DataSource gives no connection to a thread without a tenant ("
                + refused.getCause()
                + "); list the pools behind it in a TenantDataSources bean",
            refused.getCause());
      }
      return pool.getConnection();
    }
  }

  @Override
  public Connection getConnection(String username, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  private Connection connect() {
    try {
      return opaque.getConnection();
    } catch (SQLException e) {
      throw new CompletionException(e);
    }
  }
}
