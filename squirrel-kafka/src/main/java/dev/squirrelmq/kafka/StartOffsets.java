package dev.squirrelmq.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;

/**
 * Gives a source with {@code from: now} its first offsets. They are committed before the source
 * joins its group, so a partition that has none later is new, and is read from its beginning.
 */
final class StartOffsets {
  private StartOffsets() {}

  /** The source begins at the time it was saved, even if Kafka was away then. */
  static void commit(Consumer<?, ?> consumer, List<String> topics, Instant savedAt) {
    Duration patience = KafkaClients.PATIENCE;
    Map<TopicPartition, Long> times = new HashMap<>();
    for (String topic : topics) {
      Set<TopicPartition> partitions =
          consumer.partitionsFor(topic, patience).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .collect(Collectors.toSet());
      if (!partitions.isEmpty()
          && consumer.committed(partitions, patience).values().stream().allMatch(Objects::isNull)) {
        partitions.forEach(partition -> times.put(partition, savedAt.toEpochMilli()));
      }
    }
    if (times.isEmpty()) {
      return;
    }
    // The ends are read first, so that no record can slip in between the two questions.
    Map<TopicPartition, Long> ends = consumer.endOffsets(times.keySet(), patience);
    Map<TopicPartition, OffsetAndTimestamp> later = consumer.offsetsForTimes(times, patience);
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    ends.forEach(
        (partition, end) -> {
          OffsetAndTimestamp first = later.get(partition);
          offsets.put(
              partition,
              new OffsetAndMetadata(first == null ? end : Math.min(end, first.offset())));
        });
    consumer.commitSync(offsets, patience);
  }
}
