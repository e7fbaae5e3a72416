package dev.squirrelmq;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Figures over time, for the whole cluster.
 *
 * @param step the length of each interval. It is longer than the step that was asked for if the
 *     figures are not kept in that detail
 * @param items oldest first, without gaps
 */
public record History(Duration step, List<Interval> items) {
  /**
   * What happened in one step.
   *
   * @param at its start
   * @param published messages published; for a subscription, the messages routed to it
   * @param delivered deliveries that were delivered or handed off
   * @param failed failed attempts
   * @param dead deliveries that died
   * @param pending deliveries that were pending at its end
   */
  public record Interval(
      Instant at, long published, long delivered, long failed, long dead, long pending) {}
}
