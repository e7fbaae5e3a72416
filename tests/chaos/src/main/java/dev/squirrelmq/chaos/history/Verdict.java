package dev.squirrelmq.chaos.history;

import java.util.List;

/**
 * What the checker makes of a history.
 *
 * @param duplicates arrivals of what a consumer had already taken, excused or not
 */
public record Verdict(long deliveries, long duplicates, List<Violation> violations) {
  public long count(Rule rule) {
    return violations.stream().filter(violation -> violation.rule() == rule).count();
  }
}
