package dev.squirrelmq.kafka;

import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread of one source. After any failure it begins again, with a new consumer. */
final class SourceReader {
  private static final Logger log = LoggerFactory.getLogger(SourceReader.class);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final SourceName name;
  private final Source.Kafka settings;
  private final Instant savedAt;
  private final KafkaClients clients;
  private final InvalidRecords invalid;
  private final ConnectorHost host;
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CompletableFuture<Void> stopping = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile @Nullable Consumer<byte[], byte[]> consumer;
  private String lastTrouble = "";

  SourceReader(
      SourceName name,
      Source.Kafka settings,
      Instant savedAt,
      KafkaClients clients,
      InvalidRecords invalid) {
    this.name = name;
    this.settings = settings;
    this.savedAt = savedAt;
    this.clients = clients;
    this.invalid = invalid;
    this.host = invalid.host();
  }

  /** It waits for the readers that it replaces, so that they have left the group. */
  void startAfter(CompletableFuture<?> predecessors) {
    var unused =
        started.completeOnTimeout(null, KafkaClients.PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    var unusedToo =
        predecessors.thenRun(KafkaClients.threads("source").newThread(this::run)::start);
  }

  boolean wasSavedAt(Instant time, Source.Kafka saved) {
    return savedAt.equals(time) && settings.equals(saved);
  }

  /** Completes once the first offsets are settled, or that has failed or taken too long. */
  CompletableFuture<Void> started() {
    return started;
  }

  void restart() {
    Consumer<byte[], byte[]> running = consumer;
    if (running != null) {
      running.wakeup();
    }
  }

  /** Completes once the reader has left its group, or that has taken too long. */
  CompletableFuture<Void> stop() {
    stopping.complete(null);
    if (!started.isDone() || invalid.link().isDown()) {
      restart();
    }
    return ended.completeOnTimeout(null, KafkaClients.PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void run() {
    while (!stopping.isDone()) {
      try {
        read();
      } catch (WakeupException | CommitFailedException | RebalanceInProgressException e) {
        // The first offsets cannot be committed while a node with older settings is in the group.
        log.debug("The source {} begins again: {}", name, KafkaErrors.text(e));
      } catch (RuntimeException | Error e) {
        // An outage is reported once for the whole node.
        if (!(KafkaErrors.root(e) instanceof RetriableException)) {
          report(KafkaErrors.text(e));
        }
      }
      started.complete(null);
      stopping.copy().completeOnTimeout(null, PAUSE.toMillis(), TimeUnit.MILLISECONDS).join();
    }
    ended.complete(null);
  }

  private void read() {
    Consumer<byte[], byte[]> opened = clients.consumer(name.group(host.installation()));
    consumer = opened;
    try (HeldRecords held = new HeldRecords(opened)) {
      for (String topic : settings.topics()) {
        if (opened.partitionsFor(topic, KafkaClients.PATIENCE).isEmpty()) {
          report("the topic " + Rules.quote(topic) + " does not exist, and is read once it does");
          break;
        }
      }
      if (settings.from() == Source.From.NOW) {
        StartOffsets.commit(opened, settings.topics(), savedAt);
      }
      started.complete(null);
      opened.subscribe(settings.topics(), held);
      new RecordIntake(name, settings, invalid, held, stopping::isDone).run();
    } finally {
      consumer = null;
    }
  }

  private void report(String trouble) {
    if (!trouble.equals(lastTrouble)) {
      lastTrouble = trouble;
      log.warn("The source {} cannot read from Kafka: {}", name, trouble);
      host.refused(
          name.app(),
          name.name(),
          new SquirrelException.Unavailable(
              "kafka-unreadable", "cannot read from Kafka: " + trouble, null));
    }
  }
}
