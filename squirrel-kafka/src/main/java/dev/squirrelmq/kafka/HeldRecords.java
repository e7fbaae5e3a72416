package dev.squirrelmq.kafka;

import dev.squirrelmq.SquirrelException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A consumer, with the records that it has returned and that are not durable yet. It never commits
 * past one of those. Only the source's thread uses it.
 */
final class HeldRecords implements ConsumerRebalanceListener, AutoCloseable {
  static final int MOST_RECORDS = 500;
  private static final int MOST_BYTES = 2 * 1024 * 1024;
  private static final int MOST_UNCOPIED = 100;
  private static final int MOST_UNCOPIED_BYTES = 8 * 1024 * 1024;
  private static final Logger log = LoggerFactory.getLogger(HeldRecords.class);
  private static final Duration COMMIT_INTERVAL = Duration.ofMillis(200);
  private static final Duration LAST_COMMIT = Duration.ofSeconds(2);

  /** A record that can never be accepted, and whose copy Kafka has refused so far. */
  record Uncopied(ConsumerRecord<byte[], byte[]> record, SquirrelException reason) {}

  private final Consumer<byte[], byte[]> consumer;
  private final Deque<Uncopied> uncopied = new ArrayDeque<>();
  private final Deque<ConsumerRecord<byte[], byte[]>> held = new ArrayDeque<>();
  private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();
  private boolean committing;
  private boolean failed;
  private long nextCommit = System.nanoTime();

  HeldRecords(Consumer<byte[], byte[]> consumer) {
    this.consumer = consumer;
  }

  /** The first records, in the order of each partition. It reads more only when none is held. */
  List<ConsumerRecord<byte[], byte[]>> next(int most, Duration wait) {
    commitSoon();
    if (held.isEmpty()) {
      consumer.resume(consumer.paused());
      long bytes = poll(wait);
      for (long more = bytes;
          more > 0 && bytes < MOST_BYTES && held.size() < MOST_RECORDS;
          bytes += more) {
        more = poll(Duration.ZERO);
      }
    }
    return held.stream().limit(most).toList();
  }

  /** Keeps the consumer in its group while the records wait. */
  void keepAlive() {
    consumer.pause(consumer.assignment());
    poll(Duration.ZERO);
    commitSoon();
  }

  /** Takes what {@link #next} gave. A rebalance may have dropped some of the records since. */
  @SuppressWarnings("ReferenceEquality")
  void done(List<ConsumerRecord<byte[], byte[]>> records) {
    for (ConsumerRecord<byte[], byte[]> record : records) {
      if (held.peek() == record) {
        held.remove();
      }
    }
  }

  /** Lets later records pass the first one, while the committed offset stays before it. */
  @SuppressWarnings("ReferenceEquality")
  void passOver(Uncopied first) {
    if (held.peek() == first.record()) {
      held.remove();
      uncopied.add(first);
    }
  }

  @Nullable Uncopied firstUncopied() {
    return uncopied.peek();
  }

  void copied(Uncopied record) {
    uncopied.remove(record);
  }

  boolean canPassOverMore() {
    return uncopied.size() < MOST_UNCOPIED
        && uncopied.stream().mapToLong(it -> weight(it.record())).sum() < MOST_UNCOPIED_BYTES;
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    committed = Map.of();
    if (!held.isEmpty()) {
      consumer.pause(partitions);
    }
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    try {
      if (!failed) {
        consumer.commitSync(durableOffsets(), LAST_COMMIT);
      }
    } catch (KafkaException e) {
      log.debug(
          "The last commit failed, so some records will be read again: {}", KafkaErrors.text(e));
    }
    onPartitionsLost(partitions);
  }

  /** The positions go back to what was dropped, so that no later commit can pass it. */
  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    firstHeld()
        .forEach(
            (partition, offset) -> {
              if (partitions.contains(partition)) {
                consumer.seek(partition, offset);
              }
            });
    uncopied.removeIf(it -> partitions.contains(partitionOf(it.record())));
    held.removeIf(record -> partitions.contains(partitionOf(record)));
  }

  /** Leaving the group revokes the partitions, which commits. */
  @Override
  public void close() {
    KafkaClients.close(consumer);
  }

  /** Gives the weight of what it read, which is above zero for any record. */
  private long poll(Duration wait) {
    try {
      return hold(consumer.poll(wait));
    } catch (RuntimeException | Error e) {
      // The positions may be past records that were never returned, so they must not be committed.
      failed = true;
      throw e;
    }
  }

  private long hold(Iterable<ConsumerRecord<byte[], byte[]>> records) {
    long bytes = 0;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      held.add(record);
      bytes += weight(record);
    }
    return bytes;
  }

  private static long weight(ConsumerRecord<byte[], byte[]> record) {
    long bytes = 3L + record.serializedKeySize() + record.serializedValueSize();
    for (Header header : record.headers()) {
      bytes += header.key().length() + (header.value() == null ? 0 : header.value().length);
    }
    return bytes;
  }

  private void commitSoon() {
    if (committing || System.nanoTime() - nextCommit < 0) {
      return;
    }
    nextCommit = System.nanoTime() + COMMIT_INTERVAL.toNanos();
    Map<TopicPartition, OffsetAndMetadata> offsets = durableOffsets();
    if (!offsets.isEmpty() && !offsets.equals(committed)) {
      committing = true;
      consumer.commitAsync(
          offsets,
          (sent, failure) -> {
            committing = false;
            committed = failure == null ? offsets : Map.of();
          });
    }
  }

  /** Where nothing is held it is the position, which also passes the markers of transactions. */
  private Map<TopicPartition, OffsetAndMetadata> durableOffsets() {
    Map<TopicPartition, OffsetAndMetadata> offsets = firstHeld();
    for (TopicPartition partition : consumer.assignment()) {
      try {
        offsets.computeIfAbsent(
            partition, free -> new OffsetAndMetadata(consumer.position(free, Duration.ZERO)));
      } catch (TimeoutException noPositionYet) {
        log.trace("{} has no position to commit", partition);
      }
    }
    return offsets;
  }

  private Map<TopicPartition, OffsetAndMetadata> firstHeld() {
    Map<TopicPartition, OffsetAndMetadata> first = new HashMap<>();
    Stream.concat(uncopied.stream().map(Uncopied::record), held.stream())
        .forEachOrdered(
            record ->
                first.computeIfAbsent(
                    partitionOf(record), partition -> new OffsetAndMetadata(record.offset())));
    return first;
  }

  private static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
    return new TopicPartition(record.topic(), record.partition());
  }
}
