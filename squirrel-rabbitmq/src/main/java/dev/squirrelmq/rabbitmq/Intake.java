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
final class Intake {
  private static final int PREFETCH = 512;
  private static final int BUDGET_BYTES = 8 * 1024 * 1024;

  /** Low, since a return brings its whole body, and takes nothing from the budget. */
  private static final int RETURNS_PREFETCH = 16;

  private static final long SETTLE_SECONDS = 5;
  private static final String PUBLISHER = "amqp";

  private final Connector connector;
  private final String virtualHost;
  private final Names names;
  private final Reception reception;
  private final Runnable onLoss;
  private final ByteBudget budget = new ByteBudget(BUDGET_BYTES);
  private final List<Tap> fixed;
  private final Map<String, Tap> sources = new ConcurrentHashMap<>();
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private volatile List<Source> formerSources = List.of();
  private volatile boolean stopped;

  Intake(
      Connector connector, String virtualHost, Names names, Reception reception, Runnable onLoss) {
    this.connector = connector;
    this.virtualHost = virtualHost;
    this.names = names;
    this.reception = reception;
    this.onLoss = onLoss;
    Tap returns =
        new Tap(
            names.returnsQueue(),
            QueueArguments.KEEPING,
            new Source.Settings(Names.RETURNS_EXCHANGE, List.of(""), null),
            (queue, reader) -> open(queue, RETURNS_PREFETCH, reader),
            (arrival, settings) -> reception.giveBack(arrival));
    Source.Settings everything = new Source.Settings(Names.INTAKE_EXCHANGE, List.of("#"), null);
    this.fixed = List.of(returns, tap(names.intakeQueue(), everything, PUBLISHER));
  }

  /** Notes what is wanted. Every layout passes through here, also while the broker is away. */
  void want(Map<String, Source.Settings> wanted, List<Source> former) {
    sources.forEach(
        (name, tap) -> {
          if (!wanted.containsKey(name)) {
            tap.retire();
          }
        });
    wanted.forEach(
        (name, settings) ->
            sources.compute(
                name,
                (same, tap) -> {
                  if (tap == null) {
                    return sourceTap(name, settings);
                  }
                  tap.want(settings);
                  return tap;
                }));
    for (Source source : former) {
      sources.computeIfAbsent(source.name(), name -> retiredTap(source)).undo(source.settings());
    }
    formerSources = former;
  }

  void arrange(Topology topology, boolean inspect) throws IOException {
    if (stopped) {
      return;
    }
    if (inspect) {
      // The queues come first: what reaches an exchange before its binding is lost.
      topology.ensureQueue(Names.INVALID_QUEUE, QueueArguments.KEEPING);
      topology.ensureQueue(names.returnsQueue(), QueueArguments.KEEPING);
      topology.ensureQueue(names.intakeQueue(), QueueArguments.intake(names));
      topology.ensureExchange(Names.RETURNS_EXCHANGE, BuiltinExchangeType.FANOUT);
      topology.ensureExchange(Names.INTAKE_EXCHANGE, BuiltinExchangeType.TOPIC);
    }
    for (Tap tap : fixed) {
      tap.arrange(topology, inspect);
    }
    List<Source> former = formerSources;
    for (Map.Entry<String, Tap> source : sources.entrySet()) {
      if (source.getValue().arrange(topology, inspect)) {
        sources.computeIfPresent(source.getKey(), (name, tap) -> tap.isRetired() ? null : tap);
      }
    }
    for (Source source : former) {
      Tap tap = sources.get(source.name());
      if (tap == null || tap.isTidy()) {
        reception.undone(source);
      }
    }
  }

  /** Whether every queue is being read, and none waits to be deleted. */
  boolean isSettled() {
    return taps().allMatch(tap -> tap.isTaking() && !tap.isRetired());
  }

  /** Whether Squirrel's own exchange and the returns are being read. */
  boolean isReading() {
    return stopped || fixed.stream().allMatch(Tap::isTaking);
  }

  /** Takes no more, and completes once what was taken is settled or has had its time. */
  CompletableFuture<Void> stop() {
    stopped = true;
    return CompletableFuture.allOf(taps().map(Tap::finish).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, SETTLE_SECONDS, TimeUnit.SECONDS);
  }

  /** The broker requeues what is not acknowledged. */
  void disconnect() {
    links.stream()
        .map(link -> CompletableFuture.runAsync(link::close, connector::errand))
        .toList()
        .forEach(
            closing -> closing.completeOnTimeout(null, SETTLE_SECONDS, TimeUnit.SECONDS).join());
  }

  private Stream<Tap> taps() {
    return Stream.concat(fixed.stream(), sources.values().stream());
  }

  private Tap sourceTap(String name, Source.Settings settings) {
    return tap(names.sourceQueue(name), settings, PUBLISHER + ":" + name);
  }

  private Tap retiredTap(Source former) {
    Tap tap = sourceTap(former.name(), former.settings());
    tap.retire();
    return tap;
  }

  private Tap tap(String queue, Source.Settings settings, String publishedBy) {
    return new Tap(
        queue,
        QueueArguments.intake(names),
        settings,
        (name, reader) -> open(name, PREFETCH, reader),
        (arrival, current) -> reception.publish(arrival, publishedBy, current.topic()));
  }

  private Inflow open(String queue, int prefetch, Function<Arrival, Job> reader)
      throws IOException {
    Link link = connector.connect(virtualHost, "intake");
    links.add(link);
    link.connection().addShutdownListener(signal -> links.remove(link));
    try {
      Inflow inflow = new Inflow(link, queue, prefetch, reader, budget, connector::errand, onLoss);
      if (stopped) {
        var unused = inflow.finish();
      }
      inflow.start();
      return inflow;
    } catch (IOException | ShutdownSignalException e) {
      link.close();
      throw e;
    }
  }
}
