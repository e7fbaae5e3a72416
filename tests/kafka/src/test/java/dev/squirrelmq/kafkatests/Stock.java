package dev.squirrelmq.kafkatests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.testbed.Kafka;
import dev.squirrelmq.testbed.Unchecked;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** The programs on the other side, with Kafka's own client. */
final class Stock {
  static final Kafka KAFKA = Kafka.shared();
  static final Admin ADMIN = Admin.create(KAFKA.client(Map.of()));
  private static final Producer<byte[], byte[]> PRODUCER =
      new KafkaProducer<>(KAFKA.client(Map.of("linger.ms", 0, "max.request.size", 8 << 20)));
  private static final AtomicInteger NAMES = new AtomicInteger();

  private Stock() {}

  static String newName() {
    return "test" + NAMES.incrementAndGet();
  }

  static void create(String topic, int partitions, Map<String, String> configs) {
    Unchecked.get(
        () ->
            ADMIN
                .createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(configs)))
                .all()
                .get());
    Wait.until(() -> exists(topic), () -> "the topic " + topic);
  }

  static void create(String... topics) {
    Stream.of(topics).forEach(topic -> create(topic, 1, Map.of()));
  }

  /** Denies the node's user everything on a topic, until the ACL is deleted. */
  static AclBinding deny(String topic) {
    var acl =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
            new AccessControlEntry(
                "User:" + Kafka.USER, "*", AclOperation.ALL, AclPermissionType.DENY));
    Unchecked.get(() -> ADMIN.createAcls(List.of(acl)).all().get());
    Wait.until(
        () -> Unchecked.get(() -> ADMIN.describeAcls(acl.toFilter()).values().get()),
        found -> !found.isEmpty());
    return acl;
  }

  static boolean exists(String topic) {
    return Unchecked.get(() -> ADMIN.listTopics().names().get()).contains(topic);
  }

  static void send(String topic, String key, String value, Header... headers) {
    send(new ProducerRecord<>(topic, null, bytes(key), bytes(value), List.of(headers)));
  }

  static void send(ProducerRecord<byte[], byte[]> record) {
    Unchecked.get(() -> PRODUCER.send(record).get());
  }

  /** Waits until the topic's first partition holds that many records that pass the test. */
  static List<ConsumerRecord<byte[], byte[]>> read(
      String topic, int count, Predicate<ConsumerRecord<byte[], byte[]>> test) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    var properties =
        Map.of(
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false,
            "fetch.max.wait.ms",
            50);
    try (var consumer = new KafkaConsumer<byte[], byte[]>(KAFKA.client(properties))) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      Wait.until(
          () -> {
            consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            records.removeIf(test.negate());
            return records.size() >= count;
          },
          () -> count + " records in " + topic + ", which has " + records.size());
    }
    return records;
  }

  static List<ConsumerRecord<byte[], byte[]>> read(String topic, int count) {
    return read(topic, count, record -> true);
  }

  /** What a source has set aside. */
  static List<ConsumerRecord<byte[], byte[]>> invalid(String topic, String source, int count) {
    return read(topic, count, record -> source.equals(header(record, "squirrel-source")));
  }

  /** The consumer group of a source, if it has one. */
  static Optional<String> group(String app, String source) {
    return Unchecked.get(() -> ADMIN.listGroups().all().get()).stream()
        .map(group -> group.groupId())
        .filter(id -> id.endsWith(":" + app + ":" + source))
        .findFirst();
  }

  /** The sum of a source's committed offsets. */
  static long committed(String app, String source) {
    return group(app, source).stream()
        .flatMap(
            group ->
                Unchecked.get(
                    () ->
                        ADMIN.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get())
                    .values()
                    .stream())
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  static Header header(String name, String value) {
    return new RecordHeader(name, bytes(value));
  }

  static String header(ConsumerRecord<?, ?> record, String name) {
    Header header = record.headers().lastHeader(name);
    return header == null ? null : text(header.value());
  }

  static byte[] bytes(String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  static String text(byte[] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }
}
