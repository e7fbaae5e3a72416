package dev.squirrelmq;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A way in for messages, other than a publish call.
 *
 * @param path where a webhook's sender posts, below the node's URL. A path that holds a secret is
 *     given only when it is made or rotated
 * @param lastRefusal the latest request that a webhook source has refused, or a Kafka source's
 *     latest trouble
 * @param paused whether a schedule is paused
 * @param next a schedule's next five ticks; none while it is paused
 * @param graceUntil until when the secret path from before the last rotation also works
 */
public record Source(
    String name,
    Source.Settings settings,
    String version,
    @Nullable String path,
    @Nullable Refusal lastRefusal,
    @Nullable Boolean paused,
    @Nullable List<Instant> next,
    @Nullable Instant graceUntil)
    implements Resource<Source.Settings> {
  public Source(
      String name,
      Source.Settings settings,
      String version,
      @Nullable String path,
      @Nullable Refusal lastRefusal) {
    this(name, settings, version, path, lastRefusal, null, null, null);
  }

  public Source(String name, Source.Settings settings, String version) {
    this(name, settings, version, null, null);
  }

  @Override
  public String toString() {
    return "Source[" + name + ", " + settings + "]";
  }

  /** The settings of one type of source. */
  public sealed interface Settings {
    /** The name of its type, such as {@code amqp}. */
    String type();

    /** The topic of the messages, or the one that stands in for a broker's own. */
    @Nullable String topic();

    /** The tenant of every message that comes in, whatever the sender says. */
    @Nullable String tenant();

    /** Added to every message. They replace the sender's headers of the same name. */
    Map<String, String> headers();

    Settings withHeaders(Map<String, String> replacement);
  }

  /**
   * Turns what is sent to an existing RabbitMQ exchange into messages.
   *
   * @param keys the binding keys
   * @param topic stands in for a routing key that is empty or is no valid topic
   */
  public record Amqp(
      String exchange,
      List<String> keys,
      @Nullable String topic,
      @Nullable String tenant,
      Map<String, String> headers)
      implements Settings {
    public Amqp {
      Rules.label("exchange", Rules.required("exchange", exchange));
      keys =
          Rules.list(
              "keys",
              Rules.required("keys", keys),
              Limits.PATTERNS,
              (field, key) -> Rules.label(field, key.isEmpty() ? null : key));
      if (keys.isEmpty()) {
        throw new SquirrelException.Invalid(
            "keys must hold a binding key; use \"\" on a fanout exchange");
      }
      if (topic != null) {
        Rules.topic("topic", topic);
      }
      Rules.label("tenant", tenant);
      headers = Rules.headers("headers", headers);
    }

    public Amqp(String exchange, List<String> keys, @Nullable String topic) {
      this(exchange, keys, topic, null, Map.of());
    }

    @Override
    public String type() {
      return "amqp";
    }

    @Override
    public Amqp withHeaders(Map<String, String> replacement) {
      return new Amqp(exchange, keys, topic, tenant, replacement);
    }
  }

  /**
   * Turns the records of Kafka topics into messages.
   *
   * @param topic the messages' topic; the record's by default
   * @param from where a topic is first read; {@link From#NOW} by default
   */
  public record Kafka(
      List<String> topics,
      @Nullable String topic,
      From from,
      @Nullable String tenant,
      Map<String, String> headers)
      implements Settings {
    public Kafka(
        List<String> topics,
        @Nullable String topic,
        @Nullable From from,
        @Nullable String tenant,
        @Nullable Map<String, String> headers) {
      this.topics =
          Rules.list(
              "topics", Rules.required("topics", topics), Limits.PATTERNS, KafkaTopics::checkName);
      if (topics.isEmpty()) {
        throw new SquirrelException.Invalid("topics must hold a Kafka topic");
      }
      String field = topic == null ? "topic is not given, and the Kafka topic" : "topic";
      for (String name : topic == null ? topics : List.of(topic)) {
        Rules.topic(field, name);
        Rules.notReserved(field, name);
      }
      Rules.label("tenant", tenant);
      this.topic = topic;
      this.from = from == null ? From.NOW : from;
      this.tenant = tenant;
      this.headers = Rules.headers("headers", headers);
    }

    public Kafka(List<String> topics) {
      this(topics, null, null, null, null);
    }

    @Override
    public String type() {
      return "kafka";
    }

    @Override
    public Kafka withHeaders(Map<String, String> replacement) {
      return new Kafka(topics, topic, from, tenant, replacement);
    }
  }

  /** Where a Kafka source begins to read a topic. */
  public enum From {
    /** With the records that are written after the source is saved. */
    NOW,
    EARLIEST
  }

  /**
   * Turns HTTP requests from a sender without a token into messages.
   *
   * @param verify a secret in the path by default
   * @param topicFrom an expression that gives {@code topic} or a topic below it
   * @param idempotencyKeyFrom an expression that gives the same string for a repeated request
   * @param reply an empty 200 by default
   * @param ratePerSecond the verified requests that each node takes; 1000 by default
   */
  public record Webhook(
      String topic,
      WebhookVerification verify,
      @Nullable String topicFrom,
      @Nullable String idempotencyKeyFrom,
      WebhookReply reply,
      Double ratePerSecond,
      @Nullable String tenant,
      Map<String, String> headers)
      implements Settings {
    private static final double DEFAULT_RATE = 1000;

    public Webhook(
        String topic,
        @Nullable WebhookVerification verify,
        @Nullable String topicFrom,
        @Nullable String idempotencyKeyFrom,
        @Nullable WebhookReply reply,
        @Nullable Double ratePerSecond,
        @Nullable String tenant,
        @Nullable Map<String, String> headers) {
      Rules.topic("topic", Rules.required("topic", topic));
      Rules.expression("topicFrom", topicFrom);
      Rules.expression("idempotencyKeyFrom", idempotencyKeyFrom);
      Rules.rate(ratePerSecond);
      Rules.label("tenant", tenant);
      this.topic = topic;
      this.verify = verify == null ? WebhookVerification.path() : verify;
      this.topicFrom = topicFrom;
      this.idempotencyKeyFrom = idempotencyKeyFrom;
      this.reply = reply == null ? WebhookReply.DEFAULT : reply;
      this.ratePerSecond = ratePerSecond == null ? DEFAULT_RATE : ratePerSecond;
      this.tenant = tenant;
      this.headers = Rules.headers("headers", headers);
    }

    public Webhook(String topic, WebhookVerification verify) {
      this(topic, verify, null, null, null, null, null, null);
    }

    @Override
    public String type() {
      return "webhook";
    }

    @Override
    public Webhook withHeaders(Map<String, String> replacement) {
      return new Webhook(
          topic, verify, topicFrom, idempotencyKeyFrom, reply, ratePerSecond, tenant, replacement);
    }

    public Webhook withVerify(WebhookVerification replacement) {
      return new Webhook(
          topic, replacement, topicFrom, idempotencyKeyFrom, reply, ratePerSecond, tenant, headers);
    }

    public Webhook withTopicFrom(@Nullable String expression) {
      return new Webhook(
          topic, verify, expression, idempotencyKeyFrom, reply, ratePerSecond, tenant, headers);
    }

    public Webhook withIdempotencyKeyFrom(@Nullable String expression) {
      return new Webhook(
          topic, verify, topicFrom, expression, reply, ratePerSecond, tenant, headers);
    }
  }

  /**
   * Publishes one message at each tick of a cron expression.
   *
   * @param cron five fields, or six with seconds first, as Spring writes them
   * @param zone a time zone such as {@code Asia/Shanghai}
   * @param data the body as JSON source text; {@code {}} if there is no {@code body} either
   * @param body the body as plain text
   * @param missed {@link Missed#ONE} by default
   */
  public record Schedule(
      String cron,
      String zone,
      String topic,
      @Nullable String data,
      @Nullable String body,
      Missed missed,
      @Nullable String tenant,
      Map<String, String> headers)
      implements Settings {
    /** The header that holds a tick's instant. */
    public static final String SCHEDULED_FOR = "scheduled-for";

    public Schedule(
        String cron,
        String zone,
        String topic,
        @Nullable String data,
        @Nullable String body,
        @Nullable Missed missed,
        @Nullable String tenant,
        @Nullable Map<String, String> headers) {
      Rules.length("cron", Rules.required("cron", cron), Limits.LABEL_BYTES);
      Rules.label("zone", Rules.required("zone", zone));
      Rules.topic("topic", Rules.required("topic", topic));
      if (data != null && body != null) {
        throw new SquirrelException.Invalid("give data or body, not both");
      }
      Rules.scheduleBody("data", data);
      Rules.scheduleBody("body", body);
      Rules.label("tenant", tenant);
      this.cron = cron;
      this.zone = zone;
      this.topic = topic;
      this.data = data;
      this.body = body;
      this.missed = missed == null ? Missed.ONE : missed;
      this.tenant = tenant;
      this.headers = Rules.headers("headers", headers);
    }

    public Schedule(String cron, String zone, String topic) {
      this(cron, zone, topic, null, null, null, null, null);
    }

    @Override
    public String type() {
      return "schedule";
    }

    @Override
    public Schedule withHeaders(Map<String, String> replacement) {
      return new Schedule(cron, zone, topic, data, body, missed, tenant, replacement);
    }

    public Schedule withData(String json) {
      return new Schedule(cron, zone, topic, json, null, missed, tenant, headers);
    }

    public Schedule withMissed(Missed replacement) {
      return new Schedule(cron, zone, topic, data, body, replacement, tenant, headers);
    }
  }

  /** Which ticks a schedule publishes after an outage. */
  public enum Missed {
    /** The latest. */
    ONE,
    /** Each, up to the latest {@link Limits#MISSED_TICKS}. */
    ALL,
    NONE
  }

  /** A refused request, with the status, code and detail that its sender was given. */
  public record Refusal(Instant at, int status, String code, String detail) {}
}
