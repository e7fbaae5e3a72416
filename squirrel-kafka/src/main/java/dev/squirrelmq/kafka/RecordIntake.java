package dev.squirrelmq.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Stores a source's records, one batch at a time. A batch is stored whole or not at all, so no
 * record can overtake an earlier one that was refused.
 */
final class RecordIntake {
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private static final Duration COPY_INTERVAL = Duration.ofSeconds(2);

  private final SourceName source;
  private final InboundRecords mapper;
  private final InvalidRecords invalid;
  private final ConnectorHost host;
  private final HeldRecords held;
  private final BooleanSupplier stopping;

  /** A refusal halves it, until a batch fits the app's limits or is the one bad record. */
  private int batchSize = HeldRecords.MOST_RECORDS;

  private long nextCopy = System.nanoTime();

  RecordIntake(
      SourceName source,
      Source.Kafka settings,
      InvalidRecords invalid,
      HeldRecords held,
      BooleanSupplier stopping) {
    this.source = source;
    this.mapper = new InboundRecords(source.name(), settings);
    this.invalid = invalid;
    this.host = invalid.host();
    this.held = held;
    this.stopping = stopping;
  }

  /** Returns soon after the source is told to stop. */
  void run() {
    while (!stopping.getAsBoolean()) {
      copyAgain();
      if (!held.canPassOverMore()) {
        pause(PAUSE);
        continue;
      }
      List<ConsumerRecord<byte[], byte[]>> batch = held.next(batchSize, TICK);
      if (!batch.isEmpty()) {
        store(batch);
      }
    }
  }

  private void store(List<ConsumerRecord<byte[], byte[]>> batch) {
    Throwable failure = await(publish(batch));
    if (failure == null) {
      held.done(batch);
      batchSize = Math.min(HeldRecords.MOST_RECORDS, 2 * batchSize);
    } else if (batch.size() > 1) {
      batchSize = batch.size() / 2;
    } else if (!(failure instanceof SquirrelException refusal)
        || refusal instanceof SquirrelException.NotFound) {
      // An app that is not found was deleted, and its sources are about to stop.
      pause(PAUSE);
    } else if (refusal.retryAfter() != null) {
      pause(refusal.retryAfter());
    } else {
      setAside(batch.get(0), refusal);
    }
  }

  private void setAside(ConsumerRecord<byte[], byte[]> record, SquirrelException reason) {
    Throwable failure = await(invalid.keep(source, record, reason));
    if (failure == null) {
      held.done(List.of(record));
    } else if (KafkaErrors.isRefusal(failure)) {
      held.passOver(new HeldRecords.Uncopied(record, reason));
      invalid.reportUncopied(source, record, reason, failure, held.canPassOverMore());
    } else {
      pause(TICK);
    }
  }

  private void copyAgain() {
    while (System.nanoTime() - nextCopy >= 0) {
      HeldRecords.Uncopied first = held.firstUncopied();
      if (first != null && await(invalid.keep(source, first.record(), first.reason())) == null) {
        held.copied(first);
      } else {
        nextCopy = System.nanoTime() + COPY_INTERVAL.toNanos();
      }
    }
  }

  private CompletableFuture<?> publish(List<ConsumerRecord<byte[], byte[]>> batch) {
    try {
      return host.publishAll(
          source.app(), "kafka:" + source.name(), batch.stream().map(mapper::of).toList());
    } catch (SquirrelException refusal) {
      return CompletableFuture.failedFuture(refusal);
    }
  }

  private void pause(Duration time) {
    held.keepAlive();
    var unused =
        await(
            new CompletableFuture<>()
                .completeOnTimeout(time, time.toMillis() + 1, TimeUnit.MILLISECONDS));
  }

  /** Gives the failure, or null after a success. Being told to stop counts as a failure. */
  private @Nullable Throwable await(CompletableFuture<?> work) {
    while (true) {
      try {
        work.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
        return null;
      } catch (ExecutionException e) {
        return requireNonNullElse(e.getCause(), e);
      } catch (TimeoutException e) {
        if (stopping.getAsBoolean()) {
          return e;
        }
        held.keepAlive();
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
  }
}
