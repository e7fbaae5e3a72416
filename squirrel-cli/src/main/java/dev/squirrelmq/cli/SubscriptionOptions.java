package dev.squirrelmq.cli;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The common settings of a subscription; {@code apply} sets all. */
final class SubscriptionOptions {
  private static final Pattern SUCCESS_WHEN = Pattern.compile("(/.*)=(-?\\d{1,18})");

  @Option(names = "--topic", paramLabel = "PATTERN", description = "What it gets; may be repeated.")
  private @Nullable List<String> topics;

  @Mixin private ExpressionOptions expressions = new ExpressionOptions();

  @Option(names = "--push", paramLabel = "URL", description = "Target: a signed POST to this URL.")
  private @Nullable String push;

  @Option(names = "--pull", description = "Target: consumers pull.")
  private boolean pull;

  @Option(names = "--queue", paramLabel = "NAME", description = "Target: a broker's queue.")
  private @Nullable String queue;

  @Option(names = "--exchange", paramLabel = "NAME", description = "Target: a broker's exchange.")
  private @Nullable String exchange;

  @Option(names = "--kafka-topic", paramLabel = "NAME", description = "Target: a Kafka topic.")
  private @Nullable String kafkaTopic;

  @Option(names = "--timeout", paramLabel = "DURATION", description = "Of a push; 30s by default.")
  private @Nullable Duration timeout;

  @Option(
      names = "--success-when",
      paramLabel = "POINTER=N",
      description = "A 2xx counts only if its JSON has this number, such as /code=0.")
  private @Nullable String successWhen;

  @Option(names = "--batch", paramLabel = "N", description = "The most deliveries in one push.")
  private @Nullable Integer batch;

  @Option(
      names = "--batch-wait",
      paramLabel = "DURATION",
      description = "How long a delivery waits for others; 50ms by default.")
  private @Nullable Duration batchWait;

  @Mixin private final CredentialOptions credentials = new CredentialOptions();

  @Option(
      names = "--receipts",
      negatable = true,
      description = "Whether the broker's consumers send receipts.")
  private @Nullable Boolean receipts;

  @Option(names = "--max-attempts", paramLabel = "N", description = "20 by default.")
  private @Nullable Integer maxAttempts;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "Pushes in flight; 32 by default.")
  private @Nullable Integer concurrency;

  @Option(names = "--rate", paramLabel = "N", description = "Deliveries begun per second.")
  private @Nullable Double rate;

  @Option(
      names = "--ttl",
      paramLabel = "DURATION",
      description = "When a waiting delivery expires.")
  private @Nullable Duration ttl;

  @Option(
      names = "--dead-letter-topic",
      paramLabel = "TOPIC",
      description = "Where dead letters also go.")
  private @Nullable String deadLetterTopic;

  @Option(
      names = "--alert-after",
      paramLabel = "DURATION",
      description = "When a waiting delivery causes _squirrel.behind; 15m by default.")
  private @Nullable Duration alertAfter;

  @Option(names = "--owner", paramLabel = "KEY", description = "The key that owns it.")
  private @Nullable String owner;

  @Option(names = "--description", paramLabel = "TEXT", description = "What it is for.")
  private @Nullable String description;

  void layOver(ResourceCommands.Fields subscription) {
    subscription.set("topics", topics);
    layOverTarget(subscription.in("target"));
    subscription.in("retry").set("maxAttempts", maxAttempts);
    subscription.set("concurrency", concurrency);
    subscription.set("ratePerSecond", rate);
    expressions.layOver(subscription);
    subscription.set("ttl", ttl);
    subscription.set("deadLetterTopic", deadLetterTopic);
    subscription.set("alertAfter", alertAfter);
    subscription.set("owner", owner);
    subscription.set("description", description);
  }

  private void layOverTarget(ResourceCommands.Fields target) {
    long given =
        Stream.of(push, queue, exchange, kafkaTopic).filter(Objects::nonNull).count()
            + (pull ? 1 : 0);
    if (given > 1 || (given == 0 && target.tree().isEmpty())) {
      throw CommandFailure.badInput(
          "give one target: --push, --pull, --queue, --exchange or --kafka-topic");
    }
    if (given == 1) {
      String type = push != null ? "http" : pull ? "pull" : kafkaTopic != null ? "kafka" : "amqp";
      if (!target.tree().path("type").asText().equals(type)) {
        target.tree().removeAll();
      }
      target.tree().remove(List.of("queue", "exchange"));
      target.set("type", type);
      target.set("url", push);
      target.set("queue", queue);
      target.set("exchange", exchange);
      target.set("topic", kafkaTopic);
    }
    target.set("timeout", timeout);
    if (batch != null || batchWait != null) {
      target.in("batch").set("max", batch);
      target.in("batch").set("wait", batchWait);
    }
    if (successWhen != null) {
      layOverSuccessWhen(target.in("successWhen"), successWhen);
    }
    target.set("receipts", receipts);
    credentials.layOver(target);
  }

  private static void layOverSuccessWhen(ResourceCommands.Fields rule, String option) {
    Matcher parts = SUCCESS_WHEN.matcher(option);
    if (!parts.matches()) {
      throw CommandFailure.badInput(
          "--success-when takes a JSON Pointer and a whole number, such as /code=0; apply can set other values");
    }
    rule.set("pointer", parts.group(1));
    rule.set("oneOf", List.of(Long.parseLong(parts.group(2))));
  }
}
