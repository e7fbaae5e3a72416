package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Selection;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Violation;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.List;
import java.util.Map;

/** Refuses a bulk action whose count breaks its selection's {@code atMost} or {@code mustFit}. */
record BulkGuard(
    CallerScope scope, SubscriptionRow subscription, Selection selection, BulkAction action) {
  boolean needsCount() {
    return selection.atMost() != null || mustFit();
  }

  /** Returns the count if it passes. */
  long check(long count) {
    Long atMost = selection.atMost();
    if (atMost != null && count > atMost) {
      throw new SquirrelException.Conflict(
          "count-exceeded",
          "the selection now has "
              + count
              + ", more than atMost "
              + atMost
              + "; nothing was changed");
    }
    if (mustFit()) {
      requireRoom(count);
    }
    return count;
  }

  private boolean mustFit() {
    return selection.mustFit()
        && action.growsBacklog()
        && subscription.settings().maxBacklog() != null;
  }

  private void requireRoom(long count) {
    long pending =
        scope.read(tables -> tables.counters().find(List.of(subscription.id()))).stream()
            .mapToLong(counter -> counter.counts().screened())
            .sum();
    long room = Math.max(0, requireNonNull(subscription.settings().maxBacklog()) - pending);
    if (count > room) {
      throw new SquirrelException.Conflict(
              "backlog-full",
              "maxBacklog leaves room for "
                  + room
                  + " of these "
                  + count
                  + ", so the oldest deliveries would die; select fewer, or raise maxBacklog")
          .because(
              new Violation(
                  null,
                  "backlog-full",
                  Map.of("count", Long.toString(count), "room", Long.toString(room))));
    }
  }
}
