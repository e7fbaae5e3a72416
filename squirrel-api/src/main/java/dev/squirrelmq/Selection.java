package dev.squirrelmq;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which deliveries or messages an action is for: those with the given {@code ids}, or {@code all},
 * or those for which every given one of the other conditions holds.
 *
 * @param from published at or after
 * @param to published before
 * @param topic a pattern
 * @param error the delivery's last error, as {@link Subscriptions#deadGroups} gives it
 * @param dryRun only count
 * @param response narrows {@code error} to dead letters whose last attempt got this reply; empty
 *     for those that got none
 * @param asOf leaves out what became pending, died or fell due after this time on the node's clock
 * @param atMost refuses the action, with nothing changed, if it applies to more than this many
 * @param mustFit refuses a redrive or a replay that would take the backlog past {@code maxBacklog}
 */
public record Selection(
    @Nullable List<String> ids,
    boolean all,
    @Nullable Instant from,
    @Nullable Instant to,
    @Nullable String topic,
    @Nullable String error,
    boolean dryRun,
    @Nullable String response,
    @Nullable Instant asOf,
    @Nullable Long atMost,
    boolean mustFit) {

  public Selection {
    boolean conditions = from != null || to != null || topic != null || error != null;
    if ((ids != null ? 1 : 0) + (all ? 1 : 0) + (conditions ? 1 : 0) != 1) {
      throw new SquirrelException.Invalid(
          "a selection is exactly one of: ids, \"all\": true, or any of from, to, topic and error");
    }
    if (ids != null) {
      ids = Rules.list("ids", ids, Limits.SELECTED_IDS, Rules::label);
    }
    if (topic != null) {
      Rules.pattern("topic", topic);
    }
    if (response != null && error == null) {
      throw new SquirrelException.Invalid("response narrows error, so give error too");
    }
    Rules.range("atMost", atMost, 0, Long.MAX_VALUE);
  }

  public Selection(
      @Nullable List<String> ids,
      boolean all,
      @Nullable Instant from,
      @Nullable Instant to,
      @Nullable String topic,
      @Nullable String error,
      boolean dryRun) {
    this(ids, all, from, to, topic, error, dryRun, null, null, null, false);
  }

  public static Selection everything() {
    return new Selection(null, true, null, null, null, null, false);
  }

  public static Selection of(String... ids) {
    return new Selection(List.of(ids), false, null, null, null, null, false);
  }

  public static Selection where(
      @Nullable Instant from, @Nullable Instant to, @Nullable String topic) {
    return new Selection(null, false, from, to, topic, null, false);
  }

  public Selection asDryRun() {
    return new Selection(ids, all, from, to, topic, error, true, response, asOf, atMost, mustFit);
  }

  /** Without what comes after a time, such as {@link Overview#at}. */
  public Selection withAsOf(Instant time) {
    return new Selection(ids, all, from, to, topic, error, dryRun, response, time, atMost, mustFit);
  }

  /** Bound to the count of a dry run. */
  public Selection withAtMost(long count) {
    return new Selection(ids, all, from, to, topic, error, dryRun, response, asOf, count, mustFit);
  }

  public Selection withMustFit() {
    return new Selection(ids, all, from, to, topic, error, dryRun, response, asOf, atMost, true);
  }
}
