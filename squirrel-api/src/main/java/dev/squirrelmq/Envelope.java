package dev.squirrelmq;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message to publish. One that exists is valid, but for the limits that only a node knows: the
 * body's size, and how far away {@code deliverAt} is.
 */
public record Envelope(
    String topic,
    Body body,
    @Nullable String idempotencyKey,
    @Nullable Duration delay,
    @Nullable Instant deliverAt,
    @Nullable Duration ttl,
    @Nullable String orderKey,
    @Nullable String tenant,
    Map<String, String> headers,
    boolean mandatory,
    @Nullable String traceparent) {

  public Envelope {
    Rules.topic("topic", topic);
    Rules.label("contentType", body.contentType());
    Rules.label("idempotencyKey", idempotencyKey);
    Rules.label("orderKey", orderKey);
    Rules.label("tenant", tenant);
    Rules.duration("delay", delay, Duration.ZERO, Limits.LONGEST_DELAY);
    Rules.duration("ttl", ttl, Limits.SHORTEST_TIME, Limits.LONGEST_DELAY);
    if (delay != null && deliverAt != null) {
      throw new SquirrelException.Invalid("delay and deliverAt exclude each other: give one");
    }
    headers = Rules.headers("headers", headers);
    // W3C Trace Context: a malformed value starts a new trace, and is no reason to refuse.
    traceparent = Rules.isTraceparent(traceparent) ? traceparent : null;
  }

  public static Builder builder(String topic, Body body) {
    return new Builder(topic, body);
  }

  /**
   * The same with the W3C trace state that belongs to its {@code traceparent}, unless it has one. A
   * state that is malformed, or for which the headers have no room, is dropped.
   */
  public Envelope withTracestate(@Nullable String state) {
    if (state == null
        || traceparent == null
        || !Rules.isTracestate(state)
        || headers.keySet().stream().anyMatch(Message.TRACE_STATE::equalsIgnoreCase)) {
      return this;
    }
    try {
      return toBuilder().header(Message.TRACE_STATE, state).build();
    } catch (SquirrelException.Invalid noRoom) {
      return this;
    }
  }

  public Builder toBuilder() {
    return new Builder(topic, body)
        .idempotencyKey(idempotencyKey)
        .delay(delay)
        .deliverAt(deliverAt)
        .ttl(ttl)
        .orderKey(orderKey)
        .tenant(tenant)
        .headers(headers)
        .mandatory(mandatory)
        .traceparent(traceparent);
  }

  /** Collects a message's options. All are unset by default. */
  public static final class Builder {
    private final String topic;
    private final Body body;
    private final Map<String, String> headers = new LinkedHashMap<>();
    private @Nullable String idempotencyKey;
    private @Nullable Duration delay;
    private @Nullable Instant deliverAt;
    private @Nullable Duration ttl;
    private @Nullable String orderKey;
    private @Nullable String tenant;
    private boolean mandatory;
    private @Nullable String traceparent;

    private Builder(String topic, Body body) {
      this.topic = topic;
      this.body = body;
    }

    /** A repeat under the same key stores nothing. {@code "key:" + key} then works as an id. */
    public Builder idempotencyKey(@Nullable String idempotencyKey) {
      this.idempotencyKey = idempotencyKey;
      return this;
    }

    /** Routes the message after this long, up to 10 years. */
    public Builder delay(@Nullable Duration delay) {
      this.delay = delay;
      return this;
    }

    /** Routes the message at this instant; a past one means now. */
    public Builder deliverAt(@Nullable Instant deliverAt) {
      this.deliverAt = deliverAt;
      return this;
    }

    /** A delivery not begun or retried within this long after the message is due is dead. */
    public Builder ttl(@Nullable Duration ttl) {
      this.ttl = ttl;
      return this;
    }

    /** Within a subscription, messages with one order key go one at a time, in order. */
    public Builder orderKey(@Nullable String orderKey) {
      this.orderKey = orderKey;
      return this;
    }

    public Builder tenant(@Nullable String tenant) {
      this.tenant = tenant;
      return this;
    }

    public Builder header(String name, String value) {
      headers.put(name, value);
      return this;
    }

    /** Adds to the headers given so far. */
    public Builder headers(Map<String, String> more) {
      headers.putAll(more);
      return this;
    }

    /** Refuses the message, and stores nothing, if no subscription matches now. */
    public Builder mandatory(boolean mandatory) {
      this.mandatory = mandatory;
      return this;
    }

    public Builder traceparent(@Nullable String traceparent) {
      this.traceparent = traceparent;
      return this;
    }

    public Envelope build() {
      return new Envelope(
          topic,
          body,
          idempotencyKey,
          delay,
          deliverAt,
          ttl,
          orderKey,
          tenant,
          headers,
          mandatory,
          traceparent);
    }
  }
}
