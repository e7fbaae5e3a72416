package dev.squirrelmq;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which messages to list. Every given condition must hold.
 *
 * @param topic a pattern
 * @param from published at or after
 * @param to published before
 */
public record MessageQuery(
    @Nullable String topic,
    @Nullable MessageState state,
    @Nullable String tenant,
    @Nullable String idempotencyKey,
    @Nullable String orderKey,
    @Nullable Instant from,
    @Nullable Instant to) {
  public static final MessageQuery ALL = new MessageQuery(null, null, null, null, null, null, null);

  public MessageQuery {
    if (topic != null) {
      Rules.pattern("topic", topic);
    }
    Rules.label("tenant", tenant);
    Rules.label("idempotencyKey", idempotencyKey);
    Rules.label("orderKey", orderKey);
  }

  public MessageQuery withTopic(String pattern) {
    return new MessageQuery(pattern, state, tenant, idempotencyKey, orderKey, from, to);
  }

  public MessageQuery withTenant(String wanted) {
    return new MessageQuery(topic, state, wanted, idempotencyKey, orderKey, from, to);
  }
}
