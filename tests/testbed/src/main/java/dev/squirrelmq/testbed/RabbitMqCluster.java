package dev.squirrelmq.testbed;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Private RabbitMQ nodes that form one cluster. Any of them may be stopped or killed. */
public final class RabbitMqCluster implements AutoCloseable {
  private final PortMapper mapper = new PortMapper();
  private final List<RabbitMq> nodes;

  public RabbitMqCluster(int size) {
    mapper.resume();
    List<CompletableFuture<RabbitMq>> starting =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(() -> RabbitMq.startAt(mapper), Listener.THREADS))
            .limit(size)
            .toList();
    nodes = starting.stream().map(CompletableFuture::join).toList();
    for (RabbitMq node : nodes.subList(1, size)) {
      node.control("stop_app");
      node.control("join_cluster", "squirrel" + nodes.get(0).port() + "@localhost");
      node.control("start_app");
    }
  }

  public List<RabbitMq> nodes() {
    return nodes;
  }

  @Override
  public void close() {
    nodes.forEach(Server::close);
    mapper.close();
  }

  /** Erlang's epmd, through which the nodes find each other. */
  private static final class PortMapper extends Server {
    PortMapper() {
      super("epmd", 1);
    }

    @Override
    boolean isReady() {
      return Ports.accepts(port());
    }
  }
}
