package dev.squirrelmq;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Where a subscription's messages go. */
public sealed interface TargetSettings {
  /** What a secret reads back as. Putting it back keeps the secret. */
  String MASK = "********";

  /** The name of its kind, such as {@code http}, as in the HTTP API. */
  String type();

  /** Whether a delivery stays pending after a hand-off, until the consumer settles its receipt. */
  default boolean receipts() {
    return false;
  }

  /** Whether deliveries are signed with the subscription's secret. */
  default boolean signed() {
    return false;
  }

  /** How deliveries are gathered into one request, or null if each goes alone. */
  default @Nullable Batch batch() {
    return null;
  }

  static Pull pull() {
    return new Pull();
  }

  static Http http(String url) {
    return new Http(url, null, null, null, null);
  }

  static Amqp queue(String queue, boolean receipts) {
    return new Amqp(queue, null, receipts);
  }

  static Kafka kafka(String topic) {
    return new Kafka(topic);
  }

  /**
   * A copy in which each secret is replaced.
   *
   * @param replacement is given the field, such as {@code target.auth.password}, and its value
   */
  default TargetSettings mapSecrets(BinaryOperator<String> replacement) {
    return this;
  }

  /**
   * A copy in which each value in a URL's query, and each segment of its path that looks random, is
   * replaced. Whoever may change the target reads these back; viewers and files do not.
   *
   * @param replacement is given a name, such as {@code target.url.access_token}, and the value
   */
  default TargetSettings mapUrlSecrets(BinaryOperator<String> replacement) {
    return this;
  }

  /** A copy in which every secret is masked, also those in a URL. */
  default TargetSettings withoutSecrets() {
    return mapSecrets((field, secret) -> MASK).mapUrlSecrets((field, secret) -> MASK);
  }

  /** Consumers ask for messages. */
  record Pull() implements TargetSettings {
    @Override
    public String type() {
      return "pull";
    }
  }

  /**
   * A signed POST.
   *
   * @param headers added to each push; their values are masked when read back
   * @param timeout bounds the whole exchange; 30 seconds by default
   * @param format raw by default
   * @param auth none by default
   * @param tls by default, the JVM's authorities and no client certificate
   * @param batch by default, each delivery has a request of its own
   */
  record Http(
      String url,
      Map<String, String> headers,
      Duration timeout,
      Format format,
      @Nullable SuccessWhen successWhen,
      @Nullable TargetAuth auth,
      @Nullable TargetTls tls,
      @Nullable Batch batch)
      implements TargetSettings {
    private static final int URL_BYTES = 4096;

    public Http(
        String url,
        @Nullable Map<String, String> headers,
        @Nullable Duration timeout,
        @Nullable Format format,
        @Nullable SuccessWhen successWhen,
        @Nullable TargetAuth auth,
        @Nullable TargetTls tls,
        @Nullable Batch batch) {
      if (batch != null && format == Format.CLOUDEVENTS) {
        throw new SquirrelException.Invalid(
            "target.batch needs the format raw: cloudevents describes one message in its headers");
      }
      Rules.length("target.url", Rules.required("target.url", url), URL_BYTES);
      Rules.duration("target.timeout", timeout, Limits.SHORTEST_TIME, Duration.ofHours(1));
      this.url = url;
      this.headers = Rules.headers("target.headers", headers);
      this.timeout = timeout == null ? Duration.ofSeconds(30) : timeout;
      this.format = format == null ? Format.RAW : format;
      this.successWhen = successWhen;
      this.auth = auth;
      this.tls = tls;
      this.batch = batch;
    }

    /** Without {@code auth}, {@code tls} and {@code batch}. */
    public Http(
        String url,
        @Nullable Map<String, String> headers,
        @Nullable Duration timeout,
        @Nullable Format format,
        @Nullable SuccessWhen successWhen) {
      this(url, headers, timeout, format, successWhen, null, null, null);
    }

    public Http withUrl(String replacement) {
      return new Http(replacement, headers, timeout, format, successWhen, auth, tls, batch);
    }

    @Override
    public String type() {
      return "http";
    }

    @Override
    public boolean signed() {
      return true;
    }

    public Http withHeaders(Map<String, String> replacement) {
      return new Http(url, replacement, timeout, format, successWhen, auth, tls, batch);
    }

    public Http withAuth(@Nullable TargetAuth replacement) {
      return new Http(url, headers, timeout, format, successWhen, replacement, tls, batch);
    }

    public Http withTls(@Nullable TargetTls replacement) {
      return new Http(url, headers, timeout, format, successWhen, auth, replacement, batch);
    }

    public Http withBatch(@Nullable Batch replacement) {
      return new Http(url, headers, timeout, format, successWhen, auth, tls, replacement);
    }

    @Override
    public Http mapSecrets(BinaryOperator<String> replacement) {
      Map<String, String> replaced = new LinkedHashMap<>(headers);
      replaced.replaceAll((name, value) -> replacement.apply("target.headers." + name, value));
      return withHeaders(replaced)
          .withAuth(auth == null ? null : auth.mapSecrets(replacement))
          .withTls(tls == null ? null : tls.mapSecrets(replacement));
    }

    @Override
    public Http mapUrlSecrets(BinaryOperator<String> replacement) {
      Http mapped = withUrl(UrlSecrets.map("target.url", url, replacement));
      if (auth instanceof TargetAuth.OAuth2 oauth2) {
        String tokenUrl = UrlSecrets.map("target.auth.tokenUrl", oauth2.tokenUrl(), replacement);
        return mapped.withAuth(
            new TargetAuth.OAuth2(
                tokenUrl, oauth2.clientId(), oauth2.clientSecret(), oauth2.scope()));
      }
      return mapped;
    }

    @Override
    public String toString() {
      return "Http[timeout=" + timeout + ", headers=" + headers.keySet() + "]";
    }
  }

  /**
   * A broker's queue or exchange: exactly one of the two.
   *
   * @param receipts whether a delivery stays pending until the consumer settles its receipt
   */
  record Amqp(@Nullable String queue, @Nullable String exchange, boolean receipts)
      implements TargetSettings {
    public Amqp {
      if ((queue == null) == (exchange == null)) {
        throw new SquirrelException.Invalid(
            "an amqp target needs either target.queue or target.exchange");
      }
      Rules.label("target.queue", queue);
      Rules.label("target.exchange", exchange);
    }

    @Override
    public String type() {
      return "amqp";
    }
  }

  /** A Kafka topic, which must exist. The order key is the record's key. */
  record Kafka(String topic) implements TargetSettings {
    public Kafka {
      KafkaTopics.checkName("target.topic", Rules.required("target.topic", topic));
    }

    @Override
    public String type() {
      return "kafka";
    }
  }

  /**
   * Lets one request carry many deliveries. A subscription's {@code concurrency} then counts
   * requests.
   *
   * @param max the most deliveries in a request; 100 by default
   * @param maxWait how long a delivery waits for others; 50 ms by default, and {@code wait} in JSON
   */
  record Batch(Integer max, Duration maxWait) {
    private static final int MOST_DELIVERIES = 1000;

    public Batch(@Nullable Integer max, @Nullable Duration maxWait) {
      this.max = max == null ? 100 : max;
      this.maxWait = maxWait == null ? Duration.ofMillis(50) : maxWait;
      Rules.range("target.batch.max", this.max, 1, MOST_DELIVERIES);
      Rules.duration("target.batch.wait", maxWait, Duration.ZERO, Duration.ofMinutes(1));
    }
  }

  /** Which headers a push carries. */
  enum Format {
    RAW,
    /** Adds the {@code ce-} headers of CloudEvents' binary mode. */
    CLOUDEVENTS
  }

  /**
   * For receivers that report errors inside a 2xx reply.
   *
   * @param pointer a JSON Pointer into the reply
   * @param oneOf the strings, numbers, booleans or nulls there that mean success
   */
  record SuccessWhen(String pointer, List<@Nullable Object> oneOf) {
    private static final int MOST_VALUES = 100;

    public SuccessWhen {
      String field = "target.successWhen.pointer";
      if (!Rules.required(field, pointer).isEmpty()) {
        Rules.label(field, pointer);
        if (!pointer.startsWith("/")) {
          throw Rules.broken(field, pointer, "must be a JSON Pointer, such as /code");
        }
      }
      if (Rules.required("target.successWhen.oneOf", oneOf).isEmpty()
          || oneOf.size() > MOST_VALUES
          || !oneOf.stream().allMatch(SuccessWhen::isScalar)) {
        throw new SquirrelException.Invalid(
            "target.successWhen.oneOf must hold 1 to "
                + MOST_VALUES
                + " numbers, booleans, nulls or strings of up to "
                + Limits.LABEL_BYTES
                + " characters");
      }
      oneOf = Collections.unmodifiableList(new ArrayList<>(oneOf));
    }

    private static boolean isScalar(@Nullable Object value) {
      return value == null
          || value instanceof Number
          || value instanceof Boolean
          || (value instanceof String text && text.length() <= Limits.LABEL_BYTES);
    }
  }
}
