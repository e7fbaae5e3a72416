package dev.squirrelmq.kafka;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Kafka behind the plug-in point: one producer for the node, and one reader for each source. */
final class KafkaBroker implements Connector {
  private static final Set<String> TYPES = Set.of("kafka");
  private static final Duration CLOCK_STEP = Duration.ofSeconds(2);

  private final KafkaClients clients;
  private final KafkaLink link;
  private final InvalidRecords invalid;
  private final GroupCleaner cleaner;
  private final ScheduledExecutorService watching =
      Executors.newScheduledThreadPool(2, KafkaClients.threads("link"));
  private final ScheduledExecutorService cleaning =
      Executors.newSingleThreadScheduledExecutor(KafkaClients.threads("groups"));
  private final Map<SourceName, SourceReader> readers = new ConcurrentHashMap<>();
  private final AtomicBoolean clockSteppedBack = new AtomicBoolean();
  private volatile Map<String, AppLayout> layouts = Map.of();
  private volatile CompletableFuture<?> cleaned = CompletableFuture.completedFuture(null);
  private long clockLead = clockLead();
  private boolean stopping;

  private KafkaBroker(KafkaClients clients, ConnectorHost host) {
    this.clients = clients;
    link = new KafkaLink(clients);
    invalid = new InvalidRecords(link, host);
    cleaner = new GroupCleaner(link, host);
  }

  static Connector start(Map<String, String> settings, ConnectorHost host) {
    KafkaClients clients = new KafkaClients(settings, host.maxBodySize());
    clients.validate();
    KafkaBroker broker = new KafkaBroker(clients, host);
    everySecond(broker.watching, broker::probe);
    everySecond(broker.watching, broker::watchClock);
    everySecond(broker.cleaning, broker::clean);
    return broker;
  }

  @Override
  public Set<String> targetTypes() {
    return TYPES;
  }

  @Override
  public Set<String> sourceTypes() {
    return TYPES;
  }

  @Override
  public void check(String app, Source.Settings source) {
    String own = InvalidRecords.topicOf(app);
    if (((Source.Kafka) source).topics().contains(own)) {
      throw Rules.broken("topics", own, "holds what Squirrel could not accept");
    }
  }

  @Override
  public Target open(Endpoint endpoint) {
    return new KafkaTarget(link, endpoint);
  }

  @Override
  public synchronized void arrange(List<AppLayout> apps) {
    if (stopping) {
      return;
    }
    Map<String, AppLayout> previous = layouts;
    layouts = apps.stream().collect(Collectors.toMap(AppLayout::app, layout -> layout));
    previous.values().stream()
        .filter(app -> !layouts.containsKey(app.app()))
        .forEach(cleaner::appDeleted);
    CompletableFuture<?> stopped = stopReaders(name -> !isCurrent(name));
    for (AppLayout app : apps) {
      app.sources(Source.Kafka.class)
          .forEach(
              (name, source) ->
                  readers.computeIfAbsent(
                      new SourceName(app.app(), name),
                      added -> {
                        var reader =
                            new SourceReader(
                                added,
                                source,
                                requireNonNull(app.savedAt().get(name)),
                                clients,
                                invalid);
                        reader.startAfter(stopped);
                        return reader;
                      }));
    }
    cleaned =
        stopped
            .thenRunAsync(this::clean, cleaning)
            .exceptionally(closed -> null)
            .completeOnTimeout(null, KafkaClients.PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void awaitArranged(String app) {
    if (link.isDown()) {
      return;
    }
    readers.forEach(
        (name, reader) -> {
          if (name.app().equals(app)) {
            reader.started().join();
          }
        });
    AppLayout layout = layouts.get(app);
    if (layout != null && !layout.formerSources().isEmpty()) {
      cleaned.join();
    }
  }

  @Override
  public boolean connected() {
    return link.isUp();
  }

  @Override
  public boolean canForget(String app) {
    AppLayout layout = layouts.get(app);
    return connected()
        || layout == null
        || (layout.sources().isEmpty() && layout.formerSources().isEmpty());
  }

  @Override
  public void stopIntake() {
    synchronized (this) {
      stopping = true;
    }
    stopReaders(name -> true).join();
  }

  @Override
  public void close() {
    stopIntake();
    watching.shutdown();
    cleaning.shutdown();
    link.close();
  }

  private boolean isCurrent(SourceName name) {
    AppLayout app = layouts.get(name.app());
    return app != null
        && app.sources().get(name.name()) instanceof Source.Kafka source
        && requireNonNull(readers.get(name))
            .wasSavedAt(requireNonNull(app.savedAt().get(name.name())), source);
  }

  private synchronized CompletableFuture<?> stopReaders(Predicate<SourceName> unwanted) {
    return CompletableFuture.allOf(
        List.copyOf(readers.keySet()).stream()
            .filter(unwanted)
            .map(name -> requireNonNull(readers.remove(name)).stop())
            .toArray(CompletableFuture<?>[]::new));
  }

  private void clean() {
    cleaner.clean(layouts);
  }

  /** Kafka's clients time everything by the wall clock, and would wait out a step back. */
  private void watchClock() {
    long before = clockLead;
    clockLead = clockLead();
    if (before - clockLead > CLOCK_STEP.toMillis()) {
      clockSteppedBack.set(true);
      readers.values().forEach(SourceReader::restart);
    }
  }

  private void probe() {
    if (clockSteppedBack.getAndSet(false)) {
      link.reset();
    }
    link.probe();
  }

  private static void everySecond(ScheduledExecutorService threads, Runnable task) {
    var unused = threads.scheduleWithFixedDelay(task, 0, 1, TimeUnit.SECONDS);
  }

  private static long clockLead() {
    return System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
