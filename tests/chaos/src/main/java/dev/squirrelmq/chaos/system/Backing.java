package dev.squirrelmq.chaos.system;

import com.rabbitmq.client.ConnectionFactory;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.TcpProxy;
import java.util.concurrent.CompletableFuture;

/** A cluster's servers, and the proxies through which its nodes reach them. */
public record Backing(
    Postgres postgres, TcpProxy toPostgres, RabbitMq rabbitMq, TcpProxy toRabbitMq)
    implements AutoCloseable {

  /** The queue whose consumer sends receipts, so that it may be deleted without loss. */
  public static final String RECEIPTS_QUEUE = "receipts";

  static Backing start() {
    CompletableFuture<RabbitMq> starting = CompletableFuture.supplyAsync(RabbitMq::start);
    // Crashes come more often than the default of a minute, so nothing would ever be vacuumed.
    Postgres postgres = Postgres.start("-c", "autovacuum_naptime=10s");
    RabbitMq rabbitMq = starting.join();
    return new Backing(
        postgres, TcpProxy.to(postgres.port()), rabbitMq, TcpProxy.to(rabbitMq.port()));
  }

  /** Connections straight to the broker, past the proxy. */
  public ConnectionFactory connections() {
    var factory = new ConnectionFactory();
    factory.setHost("127.0.0.1");
    factory.setPort(rabbitMq.port());
    factory.setAutomaticRecoveryEnabled(false);
    return factory;
  }

  @Override
  public void close() {
    toPostgres.close();
    toRabbitMq.close();
    postgres.close();
    rabbitMq.close();
  }
}
