package dev.squirrelmq.cli;

import dev.squirrelmq.Envelope;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a message on the command line. What is not given stays as it is. */
final class MessageOptions {
  @Option(names = "--delay", paramLabel = "DURATION", description = "Deliver after this long: 30m.")
  private @Nullable Duration delay;

  @Option(names = "--deliver-at", paramLabel = "TIME", description = "Deliver at an RFC 3339 time.")
  private @Nullable Instant deliverAt;

  @Option(
      names = "--ttl",
      paramLabel = "DURATION",
      description = "Give up this long after it is due.")
  private @Nullable Duration ttl;

  @Option(
      names = "--idempotency-key",
      paramLabel = "KEY",
      description =
          "A repeat under this key stores nothing. With --jsonl, each line gets KEY:LINE.")
  private @Nullable String idempotencyKey;

  @Option(names = "--order-key", paramLabel = "KEY", description = "Keep order within this key.")
  private @Nullable String orderKey;

  @Option(names = "--tenant", paramLabel = "TENANT", description = "The tenant label.")
  private @Nullable String tenant;

  @Option(
      names = {"-H", "--header"},
      paramLabel = "NAME=VALUE",
      description = "A header; may be repeated.")
  private Map<String, String> headers = new LinkedHashMap<>();

  @Option(names = "--mandatory", description = "Fail if no subscription matches.")
  private boolean mandatory;

  /** Fills in what the message does not say itself. */
  Envelope fill(Envelope message, String keySuffix) {
    boolean timed = message.delay() != null || message.deliverAt() != null;
    return message.toBuilder()
        .delay(timed ? message.delay() : delay)
        .deliverAt(timed ? message.deliverAt() : deliverAt)
        .ttl(either(message.ttl(), ttl))
        .idempotencyKey(
            either(
                message.idempotencyKey(),
                idempotencyKey == null ? null : idempotencyKey + keySuffix))
        .orderKey(either(message.orderKey(), orderKey))
        .tenant(either(message.tenant(), tenant))
        .headers(headers)
        .headers(message.headers())
        .mandatory(message.mandatory() || mandatory)
        .build();
  }

  private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
    return first != null ? first : second;
  }
}
