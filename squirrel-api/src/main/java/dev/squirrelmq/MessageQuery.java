package dev.squirrelmq;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which messages to list. Every given condition must hold.
 *
 * @param topic a pattern
 * @param from published at or after
 * @param to published before
 * @param contains text in the body, a header, a key or the tenant, in any letter case and however
 *     JSON has escaped it
 * @param delivery a state that at least one of the message's deliveries is in
 */
public record MessageQuery(
    @Nullable String topic,
    @Nullable MessageState state,
    @Nullable String tenant,
    @Nullable String idempotencyKey,
    @Nullable String orderKey,
    @Nullable Instant from,
    @Nullable Instant to,
    @Nullable String contains,
    @Nullable DeliveryState delivery) {
  public static final MessageQuery ALL = new MessageQuery(null, null, null, null, null, null, null);

  public MessageQuery {
    if (topic != null) {
      Rules.pattern("topic", topic);
    }
    Rules.label("tenant", tenant);
    Rules.label("idempotencyKey", idempotencyKey);
    Rules.label("orderKey", orderKey);
    Rules.searchText("contains", contains);
  }

  public MessageQuery(
      @Nullable String topic,
      @Nullable MessageState state,
      @Nullable String tenant,
      @Nullable String idempotencyKey,
      @Nullable String orderKey,
      @Nullable Instant from,
      @Nullable Instant to) {
    this(topic, state, tenant, idempotencyKey, orderKey, from, to, null, null);
  }

  public MessageQuery containing(String text) {
    return new MessageQuery(
        topic, state, tenant, idempotencyKey, orderKey, from, to, text, delivery);
  }

  public MessageQuery withDelivery(DeliveryState wanted) {
    return new MessageQuery(
        topic, state, tenant, idempotencyKey, orderKey, from, to, contains, wanted);
  }

  public MessageQuery withTopic(String pattern) {
    return new MessageQuery(
        pattern, state, tenant, idempotencyKey, orderKey, from, to, contains, delivery);
  }

  public MessageQuery withTenant(String wanted) {
    return new MessageQuery(
        topic, state, wanted, idempotencyKey, orderKey, from, to, contains, delivery);
  }
}
