package dev.squirrelmq;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An isolated namespace: nothing crosses apps. */
public record App(String name, App.Settings settings, String version)
    implements Resource<App.Settings> {
  /** The app that always exists. */
  public static final String DEFAULT = "default";

  /**
   * An app's limits; null means none.
   *
   * @param maxPending scheduled messages plus pending deliveries, client keys' subscriptions aside
   * @param retention how long a finished message is kept; null for the node's setting
   * @param kafkaTopics the Kafka topics that its owners may read and write; none by default. A
   *     final {@code *} stands for any ending
   */
  public record Settings(
      @Nullable Double ratePerSecond,
      @Nullable Long maxPending,
      @Nullable Integer maxSubscriptions,
      @Nullable Duration retention,
      List<String> kafkaTopics) {
    public static final Settings UNLIMITED = new Settings(null, null, null);

    public Settings(
        @Nullable Double ratePerSecond,
        @Nullable Long maxPending,
        @Nullable Integer maxSubscriptions,
        @Nullable Duration retention,
        @Nullable List<String> kafkaTopics) {
      Rules.rate(ratePerSecond);
      Rules.range("maxPending", maxPending, 0, Long.MAX_VALUE);
      Rules.range("maxSubscriptions", maxSubscriptions, 0, Integer.MAX_VALUE);
      Rules.duration("retention", retention, Limits.SHORTEST_KEEPING, Limits.LONGEST_DELAY);
      this.ratePerSecond = ratePerSecond;
      this.maxPending = maxPending;
      this.maxSubscriptions = maxSubscriptions;
      this.retention = retention;
      this.kafkaTopics =
          kafkaTopics == null
              ? List.of()
              : Rules.list("kafkaTopics", kafkaTopics, Limits.PATTERNS, KafkaTopics::checkGrant);
    }

    /** Without Kafka topics. */
    public Settings(
        @Nullable Double ratePerSecond,
        @Nullable Long maxPending,
        @Nullable Integer maxSubscriptions,
        @Nullable Duration retention) {
      this(ratePerSecond, maxPending, maxSubscriptions, retention, null);
    }

    /** Limits, with the node's retention. */
    public Settings(
        @Nullable Double ratePerSecond,
        @Nullable Long maxPending,
        @Nullable Integer maxSubscriptions) {
      this(ratePerSecond, maxPending, maxSubscriptions, null);
    }

    public Settings withKafkaTopics(List<String> replacement) {
      return new Settings(ratePerSecond, maxPending, maxSubscriptions, retention, replacement);
    }

    /** Whether the app's owners may use that Kafka topic. */
    public boolean grantsKafkaTopic(String topic) {
      return kafkaTopics.stream().anyMatch(grant -> KafkaTopics.covers(grant, topic));
    }
  }
}
