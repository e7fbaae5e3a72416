package dev.squirrelmq.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka's clients from the node's settings. Making one looks up hosts, and so may block. */
final class KafkaClients {
  /** The longest wait for an answer to a question about topics or offsets. */
  static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final String SERVERS = "bootstrap.servers";
  private static final String REQUEST_TIMEOUT = "request.timeout.ms";
  private static final int MIB = 1024 * 1024;

  /** The promises of targets and sources rest on these. */
  private static final Map<String, String> FIXED =
      Map.of(
          "acks", "all",
          "enable.idempotence", "true",
          "max.block.ms", "0",
          "enable.auto.commit", "false",
          "isolation.level", "read_committed",
          "auto.offset.reset", "earliest",
          "allow.auto.create.topics", "false",
          "group.protocol", "classic");

  private static final Pattern RESERVED =
      Pattern.compile(
          "bootstrap\\.servers|group\\.(instance\\.)?id|transactional\\.id|(key|value)\\.(de)?serializer");

  private final Map<String, String> given = new HashMap<>();
  private final int maxBodySize;

  KafkaClients(Map<String, String> settings, int maxBodySize) {
    this.maxBodySize = maxBodySize;
    String servers = settings.get(KafkaProvider.SERVERS);
    if (servers == null) {
      throw new IllegalArgumentException(
          "squirrel.kafka.bootstrap-servers must be given, such as kafka1:9092,kafka2:9092");
    }
    given.put(SERVERS, servers.replaceAll("[，、]", ","));
    settings.forEach(
        (name, value) -> {
          if (name.startsWith(KafkaProvider.PROPERTIES)) {
            add(name.substring(KafkaProvider.PROPERTIES.length()), value);
          }
        });
  }

  /** Refuses settings that can never work. A consumer connects only when it is used. */
  void validate() {
    try {
      new ProducerConfig(producerProperties()).values();
      close(consumer("validation"));
    } catch (KafkaException e) {
      if (KafkaErrors.isMisconfiguration(e)) {
        // Not kept as the cause, since it may quote a password.
        throw new IllegalArgumentException(
            "Kafka's client refuses the settings below squirrel.kafka: " + KafkaErrors.text(e));
      }
    }
  }

  Admin admin() {
    return Admin.create(properties(Map.of()));
  }

  /** Its {@code send} never blocks: without metadata or room, it fails with a timeout. */
  Producer<byte[], byte[]> producer() {
    return new KafkaProducer<>(producerProperties());
  }

  Consumer<byte[], byte[]> consumer(String group) {
    Map<String, Object> defaults =
        Map.of(
            "group.id", group,
            // A killed node holds its partitions for this long.
            "session.timeout.ms", 10_000,
            "heartbeat.interval.ms", 1000,
            "metadata.max.age.ms", 5000,
            "fetch.max.bytes", 2 * MIB,
            // A poll decompresses its records, so only their number bounds what it takes of the
            // heap.
            "max.poll.records", 16);
    return new KafkaConsumer<>(
        properties(defaults), new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Kafka 4.1 has a replacement for this method, which older clients lack. */
  @SuppressWarnings("deprecation")
  static void close(Consumer<?, ?> consumer) {
    consumer.close(Duration.ofSeconds(1));
  }

  /** Waits for an answer of the admin client, by a clock that cannot be set back. */
  static <T> T await(KafkaFuture<T> answer) {
    return bounded(answer).join();
  }

  static <T> CompletableFuture<T> bounded(KafkaFuture<T> answer) {
    CompletableFuture<T> copy = new CompletableFuture<>();
    var unused =
        answer.whenComplete(
            (value, failure) -> {
              if (failure == null) {
                copy.complete(value);
              } else {
                copy.completeExceptionally(failure);
              }
            });
    return copy.orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
  }

  static ThreadFactory threads(String role) {
    return task -> {
      Thread thread = new Thread(task, "squirrel-kafka-" + role);
      thread.setDaemon(true);
      // Kafka looks for login modules and their like there.
      thread.setContextClassLoader(KafkaClients.class.getClassLoader());
      return thread;
    };
  }

  private Map<String, Object> producerProperties() {
    int requestTimeout =
        (int)
            ConfigDef.parseType(
                REQUEST_TIMEOUT, given.getOrDefault(REQUEST_TIMEOUT, "15000"), ConfigDef.Type.INT);
    return properties(
        Map.of(
            "key.serializer",
            ByteArraySerializer.class,
            "value.serializer",
            ByteArraySerializer.class,
            // A subscription has few attempts open, so waiting for more would only slow it down.
            "linger.ms",
            0,
            "batch.size",
            64 * 1024,
            // The topic's own limit decides what is too large.
            "max.request.size",
            maxBodySize + MIB,
            REQUEST_TIMEOUT,
            requestTimeout,
            "delivery.timeout.ms",
            (int) Math.min(Integer.MAX_VALUE, 2L * requestTimeout)));
  }

  private Map<String, Object> properties(Map<String, Object> defaults) {
    Map<String, Object> properties = new HashMap<>(defaults);
    properties.putAll(given);
    properties.putAll(FIXED);
    return properties;
  }

  private void add(String name, String value) {
    String setting = "squirrel.kafka.properties." + name;
    if (RESERVED.matcher(name).matches()) {
      throw new IllegalArgumentException(setting + " cannot be given, because Squirrel sets it");
    }
    String fixed = FIXED.get(name);
    if (fixed != null && !fixed.equalsIgnoreCase(value)) {
      throw new IllegalArgumentException(setting + " must be " + fixed + ", or left out");
    }
    given.put(name, value);
  }
}
