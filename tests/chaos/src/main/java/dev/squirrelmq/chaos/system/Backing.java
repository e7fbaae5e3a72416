package dev.squirrelmq.chaos.system;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.squirrelmq.testbed.RabbitMqCluster;
import dev.squirrelmq.testbed.TcpProxy;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A cluster's servers, and the proxies through which its nodes reach them. */
public record Backing(DatabaseServers database, RabbitMqCluster rabbitMq, List<TcpProxy> toRabbitMq)
    implements AutoCloseable {

  /** The queue whose consumer sends receipts, so that it may be deleted without loss. */
  public static final String RECEIPTS_QUEUE = "receipts";

  static Backing start(Supplier<DatabaseServers> database, int brokers) {
    CompletableFuture<DatabaseServers> starting = CompletableFuture.supplyAsync(database);
    var rabbitMq = new RabbitMqCluster(brokers);
    List<TcpProxy> proxies =
        rabbitMq.nodes().stream().map(node -> TcpProxy.to(node.port())).toList();
    return new Backing(starting.join(), rabbitMq, proxies);
  }

  /** A connection straight to any of the broker's nodes, past the proxies. */
  public Connection connect() throws IOException, TimeoutException {
    var factory = new ConnectionFactory();
    factory.setAutomaticRecoveryEnabled(false);
    return factory.newConnection(
        rabbitMq.nodes().stream().map(node -> new Address("127.0.0.1", node.port())).toList());
  }

  String brokerUrl() {
    return toRabbitMq.stream()
        .map(proxy -> "127.0.0.1:" + proxy.port())
        .collect(Collectors.joining(",", "amqp://guest:guest@", ""));
  }

  @Override
  public void close() {
    toRabbitMq.forEach(TcpProxy::close);
    database.close();
    rabbitMq.close();
  }
}
