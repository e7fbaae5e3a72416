package dev.squirrelmq;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which messages to erase. It needs {@code ids}, {@code tenant}, {@code orderKey} or {@code
 * contains}, and every given condition must hold.
 *
 * @param contains as in {@link MessageQuery}
 * @param topic a pattern
 * @param from published at or after
 * @param to published before
 * @param dryRun only count
 * @param asOf leaves out what was published after this time on the node's clock
 * @param atMost refuses the erasure, with nothing changed, if it selects more than this many
 */
public record Erasure(
    @Nullable List<String> ids,
    @Nullable String tenant,
    @Nullable String orderKey,
    @Nullable String contains,
    @Nullable String topic,
    @Nullable Instant from,
    @Nullable Instant to,
    boolean dryRun,
    @Nullable Instant asOf,
    @Nullable Long atMost) {
  public Erasure {
    if (ids == null && tenant == null && orderKey == null && contains == null) {
      throw new SquirrelException.Invalid(
          "say what to erase with ids, tenant, orderKey or contains; topic, from and to only narrow that");
    }
    if (ids != null) {
      ids = Rules.list("ids", ids, Limits.SELECTED_IDS, Rules::label);
    }
    Rules.label("tenant", tenant);
    Rules.label("orderKey", orderKey);
    Rules.searchText("contains", contains);
    Rules.range("atMost", atMost, 0, Long.MAX_VALUE);
    if (topic != null) {
      Rules.pattern("topic", topic);
    }
  }

  public static Erasure of(String... ids) {
    return new Erasure(List.of(ids), null, null, null, null, null, null, false, null, null);
  }

  public static Erasure ofTenant(String tenant) {
    return new Erasure(null, tenant, null, null, null, null, null, false, null, null);
  }

  public static Erasure ofOrderKey(String orderKey) {
    return new Erasure(null, null, orderKey, null, null, null, null, false, null, null);
  }

  public static Erasure containing(String text) {
    return new Erasure(null, null, null, text, null, null, null, false, null, null);
  }

  public Erasure withTopic(String pattern) {
    return new Erasure(ids, tenant, orderKey, contains, pattern, from, to, dryRun, asOf, atMost);
  }

  public Erasure between(@Nullable Instant start, @Nullable Instant end) {
    return new Erasure(ids, tenant, orderKey, contains, topic, start, end, dryRun, asOf, atMost);
  }

  public Erasure asDryRun() {
    return new Erasure(ids, tenant, orderKey, contains, topic, from, to, true, asOf, atMost);
  }

  /** Without what is published after a time, such as {@link Overview#at}. */
  public Erasure withAsOf(Instant time) {
    return new Erasure(ids, tenant, orderKey, contains, topic, from, to, dryRun, time, atMost);
  }

  /** Bound to the count of a dry run. */
  public Erasure withAtMost(long count) {
    return new Erasure(ids, tenant, orderKey, contains, topic, from, to, dryRun, asOf, count);
  }
}
