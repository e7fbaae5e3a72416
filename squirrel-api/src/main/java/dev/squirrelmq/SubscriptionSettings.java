package dev.squirrelmq;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What can be set on a subscription. {@link Builder} explains each field and its default; a null
 * given for a field that has a default stands for that default.
 */
public record SubscriptionSettings(
    List<String> topics,
    TargetSettings target,
    RetryPolicy retry,
    Integer concurrency,
    @Nullable Double ratePerSecond,
    @Nullable Filter filter,
    @Nullable String transform,
    @Nullable Duration ttl,
    @Nullable Long maxBacklog,
    @Nullable String deadLetterTopic,
    OnDead onDead,
    @Nullable Duration expiresAfterIdle,
    Duration alertAfter,
    @Nullable Boolean passive,
    @Nullable String owner,
    @Nullable String description) {

  private static final int DESCRIPTION_BYTES = 4096;
  private static final Duration DEFAULT_ALERT_AFTER = Duration.ofMinutes(15);

  public SubscriptionSettings(
      List<String> topics,
      TargetSettings target,
      @Nullable RetryPolicy retry,
      @Nullable Integer concurrency,
      @Nullable Double ratePerSecond,
      @Nullable Filter filter,
      @Nullable String transform,
      @Nullable Duration ttl,
      @Nullable Long maxBacklog,
      @Nullable String deadLetterTopic,
      @Nullable OnDead onDead,
      @Nullable Duration expiresAfterIdle,
      @Nullable Duration alertAfter,
      @Nullable Boolean passive,
      @Nullable String owner,
      @Nullable String description) {
    this.topics =
        Rules.list("topics", Rules.required("topics", topics), Limits.PATTERNS, Rules::pattern);
    if (topics.isEmpty()) {
      throw new SquirrelException.Invalid("topics must hold at least one pattern");
    }
    this.target = Rules.required("target", target);
    Rules.range("concurrency", concurrency, 1, Limits.CONCURRENCY);
    Rules.rate(ratePerSecond);
    Rules.expression("transform", transform);
    Rules.duration("ttl", ttl, Limits.SHORTEST_TIME, Limits.LONGEST_DELAY);
    Rules.range("maxBacklog", maxBacklog, 1, Long.MAX_VALUE);
    Rules.duration(
        "expiresAfterIdle", expiresAfterIdle, Limits.SHORTEST_TIME, Limits.LONGEST_DELAY);
    if (expiresAfterIdle != null && !(target instanceof TargetSettings.Pull)) {
      throw new SquirrelException.Invalid("expiresAfterIdle is only for a pull subscription");
    }
    Rules.duration("alertAfter", alertAfter, Limits.SHORTEST_TIME, Limits.LONGEST_DELAY);
    if (deadLetterTopic != null) {
      Rules.topic("deadLetterTopic", deadLetterTopic);
    }
    if (owner != null) {
      Rules.name("owner", owner);
    }
    if (description != null && !description.isEmpty()) {
      Rules.length("description", description, DESCRIPTION_BYTES);
    }
    this.retry = retry == null ? RetryPolicy.DEFAULT : retry;
    this.concurrency = concurrency == null ? 32 : concurrency;
    this.ratePerSecond = ratePerSecond;
    this.filter = filter;
    this.transform = transform;
    this.ttl = ttl;
    this.maxBacklog = maxBacklog;
    this.deadLetterTopic = deadLetterTopic;
    this.onDead = onDead == null ? OnDead.BLOCK : onDead;
    this.expiresAfterIdle = expiresAfterIdle;
    this.alertAfter = alertAfter == null ? DEFAULT_ALERT_AFTER : alertAfter;
    this.passive = Boolean.TRUE.equals(passive) ? passive : null;
    this.owner = owner;
    this.description = description;
  }

  public static Builder builder(TargetSettings target, String... topics) {
    return new Builder(target, List.of(topics));
  }

  public Builder toBuilder() {
    return new Builder(target, topics)
        .retry(retry)
        .concurrency(concurrency)
        .ratePerSecond(ratePerSecond)
        .filter(filter)
        .transform(transform)
        .ttl(ttl)
        .maxBacklog(maxBacklog)
        .deadLetterTopic(deadLetterTopic)
        .onDead(onDead)
        .expiresAfterIdle(expiresAfterIdle)
        .alertAfter(alertAfter)
        .passive(passive)
        .owner(owner)
        .description(description);
  }

  /** What an exhausted or rejected delivery does to those behind it under its order key. */
  public enum OnDead {
    BLOCK,
    SKIP
  }

  /**
   * Narrows a subscription to messages whose tenant and headers equal every given value.
   *
   * @param when an expression that must also be true, such as {@code data.amount > 100}
   */
  public record Filter(
      @Nullable String tenant, Map<String, String> headers, @Nullable String when) {
    public Filter(
        @Nullable String tenant, @Nullable Map<String, String> headers, @Nullable String when) {
      Rules.label("filter.tenant", tenant);
      Rules.expression("filter.when", when);
      this.tenant = tenant;
      this.headers = Rules.headers("filter.headers", headers);
      this.when = when;
    }

    public Filter(@Nullable String tenant, @Nullable Map<String, String> headers) {
      this(tenant, headers, null);
    }

    /** A filter with only an expression. */
    public static Filter of(String when) {
      return new Filter(null, null, when);
    }
  }

  /** Collects a subscription's settings. What names no default is unset. */
  public static final class Builder {
    private List<String> topics;
    private TargetSettings target;
    private @Nullable RetryPolicy retry;
    private @Nullable Integer concurrency;
    private @Nullable Double ratePerSecond;
    private @Nullable Filter filter;
    private @Nullable String transform;
    private @Nullable Duration ttl;
    private @Nullable Long maxBacklog;
    private @Nullable String deadLetterTopic;
    private @Nullable OnDead onDead;
    private @Nullable Duration expiresAfterIdle;
    private @Nullable Duration alertAfter;
    private @Nullable Boolean passive;
    private @Nullable String owner;
    private @Nullable String description;

    private Builder(TargetSettings target, List<String> topics) {
      this.target = target;
      this.topics = topics;
    }

    public Builder topics(List<String> topics) {
      this.topics = topics;
      return this;
    }

    public Builder target(TargetSettings target) {
      this.target = target;
      return this;
    }

    /** {@link RetryPolicy#DEFAULT} by default. */
    public Builder retry(@Nullable RetryPolicy retry) {
      this.retry = retry;
      return this;
    }

    /** Pushes in flight across all nodes; 32 by default. */
    public Builder concurrency(@Nullable Integer concurrency) {
      this.concurrency = concurrency;
      return this;
    }

    /** Deliveries begun per second across all nodes. */
    public Builder ratePerSecond(@Nullable Double ratePerSecond) {
      this.ratePerSecond = ratePerSecond;
      return this;
    }

    public Builder filter(@Nullable Filter filter) {
      this.filter = filter;
      return this;
    }

    /** An expression whose result, as JSON, is the body that the target gets. */
    public Builder transform(@Nullable String transform) {
      this.transform = transform;
      return this;
    }

    /** As on a message; the shorter counts. */
    public Builder ttl(@Nullable Duration ttl) {
      this.ttl = ttl;
      return this;
    }

    /** Past this many pending deliveries, the oldest waiting one is dead. */
    public Builder maxBacklog(@Nullable Long maxBacklog) {
      this.maxBacklog = maxBacklog;
      return this;
    }

    /** Where a dead delivery is also published, as a new message. */
    public Builder deadLetterTopic(@Nullable String deadLetterTopic) {
      this.deadLetterTopic = deadLetterTopic;
      return this;
    }

    /** {@link OnDead#BLOCK} by default. */
    public Builder onDead(@Nullable OnDead onDead) {
      this.onDead = onDead;
      return this;
    }

    /** Deletes a pull subscription, with its backlog, once nobody has pulled for this long. */
    public Builder expiresAfterIdle(@Nullable Duration expiresAfterIdle) {
      this.expiresAfterIdle = expiresAfterIdle;
      return this;
    }

    /**
     * Squirrel publishes {@code _squirrel.behind} when the oldest pending delivery has waited this
     * long; 15 minutes by default.
     */
    public Builder alertAfter(@Nullable Duration alertAfter) {
      this.alertAfter = alertAfter;
      return this;
    }

    /** Makes it a mere watcher: it satisfies neither {@code mandatory} nor a dead-letter topic. */
    public Builder passive(@Nullable Boolean passive) {
      this.passive = passive;
      return this;
    }

    /** The key that owns it; by default the one that made it. */
    public Builder owner(@Nullable String owner) {
      this.owner = owner;
      return this;
    }

    public Builder description(@Nullable String description) {
      this.description = description;
      return this;
    }

    public SubscriptionSettings build() {
      return new SubscriptionSettings(
          topics,
          target,
          retry,
          concurrency,
          ratePerSecond,
          filter,
          transform,
          ttl,
          maxBacklog,
          deadLetterTopic,
          onDead,
          expiresAfterIdle,
          alertAfter,
          passive,
          owner,
          description);
    }
  }
}
