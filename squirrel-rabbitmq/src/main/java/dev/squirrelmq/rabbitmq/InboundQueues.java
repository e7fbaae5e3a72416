package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.ShutdownSignalException;
import dev.squirrelmq.Source;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** All that Squirrel reads in one virtual host: its own exchange, the sources, and the returns. */
final class InboundQueues {
  private static final int PREFETCH = 512;
  private static final int BUDGET_BYTES = 8 * 1024 * 1024;

  /**
   * The prefetch is low, because a returned message brings its whole body and is not counted in the
   * budget.
   */
  private static final int RETURNS_PREFETCH = 16;

  private static final long SETTLE_SECONDS = 5;
  private static final String PUBLISHER = "amqp";

  private final BrokerClient brokerClient;
  private final String virtualHost;
  private final BrokerNames names;
  private final InboundHandler inboundHandler;
  private final Runnable onLoss;
  private final ByteBudget budget = new ByteBudget(BUDGET_BYTES);
  private final List<InboundQueue> fixed;
  private final Map<String, InboundQueue> sources = new ConcurrentHashMap<>();
  private final Set<BrokerConnection> links = ConcurrentHashMap.newKeySet();
  private volatile List<Source> formerSources = List.of();
  private volatile boolean stopped;

  InboundQueues(
      BrokerClient brokerClient,
      String virtualHost,
      BrokerNames names,
      InboundHandler inboundHandler,
      Runnable onLoss) {
    this.brokerClient = brokerClient;
    this.virtualHost = virtualHost;
    this.names = names;
    this.inboundHandler = inboundHandler;
    this.onLoss = onLoss;
    InboundQueue returns =
        new InboundQueue(
            names.returnsQueue(),
            QueueArguments.KEEPING,
            new Source.Amqp(BrokerNames.RETURNS_EXCHANGE, List.of(""), null),
            (queue, reader) -> open(queue, RETURNS_PREFETCH, reader),
            (arrival, settings) -> inboundHandler.giveBack(arrival));
    Source.Amqp everything = new Source.Amqp(BrokerNames.INTAKE_EXCHANGE, List.of("#"), null);
    this.fixed = List.of(returns, inboundQueue(names.intakeQueue(), everything, PUBLISHER));
  }

  /**
   * Records which queues should exist. It is called for every layout, even while the broker is
   * away.
   */
  void want(Map<String, Source.Amqp> wanted, List<Source> former) {
    sources.forEach(
        (name, inbound) -> {
          if (!wanted.containsKey(name)) {
            inbound.retire();
          }
        });
    wanted.forEach(
        (name, settings) ->
            sources.compute(
                name,
                (same, inbound) -> {
                  if (inbound == null) {
                    return sourceQueue(name, settings);
                  }
                  inbound.want(settings);
                  return inbound;
                }));
    for (Source source : former) {
      sources
          .computeIfAbsent(source.name(), name -> retiredTap(source))
          .undo((Source.Amqp) source.settings());
    }
    formerSources = former;
  }

  void arrange(Topology topology, boolean inspect) throws IOException {
    if (stopped) {
      return;
    }
    if (inspect) {
      // The queues come first: what reaches an exchange before its binding is lost.
      topology.ensureQueue(BrokerNames.INVALID_QUEUE, QueueArguments.KEEPING);
      topology.ensureQueue(names.returnsQueue(), QueueArguments.KEEPING);
      topology.ensureQueue(names.intakeQueue(), QueueArguments.inboundQueues(names));
      topology.ensureExchange(BrokerNames.RETURNS_EXCHANGE, BuiltinExchangeType.FANOUT);
      topology.ensureExchange(BrokerNames.INTAKE_EXCHANGE, BuiltinExchangeType.TOPIC);
    }
    for (InboundQueue inbound : fixed) {
      inbound.arrange(topology, inspect);
    }
    List<Source> former = formerSources;
    for (Map.Entry<String, InboundQueue> source : sources.entrySet()) {
      if (source.getValue().arrange(topology, inspect)) {
        sources.computeIfPresent(
            source.getKey(), (name, inbound) -> inbound.isRetired() ? null : inbound);
      }
    }
    for (Source source : former) {
      InboundQueue inbound = sources.get(source.name());
      if (inbound == null || inbound.isTidy()) {
        inboundHandler.undone(source);
      }
    }
  }

  /** Whether every queue is being read, and none waits to be deleted. */
  boolean isSettled() {
    return all().allMatch(inbound -> inbound.isTaking() && !inbound.isRetired());
  }

  /** Whether Squirrel's own exchange and the returns are being read. */
  boolean isReading() {
    return stopped || fixed.stream().allMatch(InboundQueue::isTaking);
  }

  /** Stops taking messages, and completes once the open ones are settled or the wait times out. */
  CompletableFuture<Void> stop() {
    stopped = true;
    return CompletableFuture.allOf(
            all().map(InboundQueue::finish).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, SETTLE_SECONDS, TimeUnit.SECONDS);
  }

  /** The broker requeues what is not acknowledged. */
  void disconnect() {
    links.stream()
        .map(link -> CompletableFuture.runAsync(link::close, brokerClient::runInBackground))
        .toList()
        .forEach(
            closing -> closing.completeOnTimeout(null, SETTLE_SECONDS, TimeUnit.SECONDS).join());
  }

  private Stream<InboundQueue> all() {
    return Stream.concat(fixed.stream(), sources.values().stream());
  }

  private InboundQueue sourceQueue(String name, Source.Amqp settings) {
    return inboundQueue(names.sourceQueue(name), settings, PUBLISHER + ":" + name);
  }

  private InboundQueue retiredTap(Source former) {
    InboundQueue inbound = sourceQueue(former.name(), (Source.Amqp) former.settings());
    inbound.retire();
    return inbound;
  }

  private InboundQueue inboundQueue(String queue, Source.Amqp settings, String publishedBy) {
    return new InboundQueue(
        queue,
        QueueArguments.inboundQueues(names),
        settings,
        (name, reader) -> open(name, PREFETCH, reader),
        (arrival, current) -> inboundHandler.publish(arrival, publishedBy, current));
  }

  private QueueReader open(String queue, int prefetch, Function<InboundMessage, InboundJob> reader)
      throws IOException {
    BrokerConnection link = brokerClient.connect(virtualHost, "intake");
    links.add(link);
    link.connection().addShutdownListener(signal -> links.remove(link));
    try {
      QueueReader queueReader =
          new QueueReader(
              link, queue, prefetch, reader, budget, brokerClient::runInBackground, onLoss);
      if (stopped) {
        var unused = queueReader.finish();
      }
      queueReader.start();
      return queueReader;
    } catch (IOException | ShutdownSignalException e) {
      link.close();
      throw e;
    }
  }
}
