package dev.squirrelmq.engine.rules;

import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.spi.store.AlertRow;
import dev.squirrelmq.engine.spi.store.AlertRow.Kind;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.DeferredWork.Incident;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Decides which incidents of one subscription count, and when each topic gets its next event. */
final class SubscriptionAlerts {
  private static final Duration QUIET_TIME = Duration.ofMinutes(1);

  private final SubscriptionRow subject;
  private final List<AlertRow> stored;
  private final long now;
  private final Map<Kind, AlertRow> rows = new EnumMap<>(Kind.class);

  SubscriptionAlerts(SubscriptionRow subject, List<AlertRow> stored, long now) {
    this.subject = subject;
    this.stored = stored;
    this.now = now;
    stored.forEach(this::set);
  }

  long subscriptionId() {
    return subject.id();
  }

  /** Each failed probe says "down" again, so only a change of state is counted. */
  void count(List<Incident> incidents, boolean wasBackingOff) {
    boolean backingOff = wasBackingOff;
    for (Incident incident : incidents) {
      switch (incident.kind()) {
        case DOWN -> {
          if (!backingOff || !row(Kind.DOWN).ongoing()) {
            set(plus(incident).asOngoing(true));
          }
          backingOff = true;
        }
        case UP -> {
          // Without a "down" before it, the back-off may have been caused by an event's delivery.
          if (backingOff && (row(Kind.DOWN).ongoing() || !getsEvents())) {
            set(plus(incident));
            set(row(Kind.DOWN).asOngoing(false));
          }
          backingOff = false;
        }
        case BEHIND -> {
          if (!row(Kind.BEHIND).ongoing()) {
            set(plus(incident).asOngoing(true));
          }
        }
        case DEAD, PAUSED, DISCARDED -> set(plus(incident));
      }
    }
  }

  void caughtUp() {
    set(row(Kind.BEHIND).asOngoing(false));
  }

  /**
   * Of "down" and "up", the present state goes last, even if it must wait for the other's minute to
   * end. Otherwise the last event about a flapping receiver could say the opposite of the truth.
   *
   * @param publish tells whether anybody got the event
   */
  void publishDue(Predicate<AlertRow> publish) {
    Kind present = row(Kind.DOWN).ongoing() ? Kind.DOWN : Kind.UP;
    Kind past = present == Kind.DOWN ? Kind.UP : Kind.DOWN;
    for (Kind kind : Kind.values()) {
      if (kind != present) {
        publishIfDue(row(kind), publish);
      }
    }
    AlertRow last = row(present);
    if (last.count() > 0 && row(past).count() > 0) {
      set(last.quietAtLeastUntil(row(past).quietUntil()));
    }
    publishIfDue(row(present), publish);
  }

  List<AlertRow> changed() {
    return rows.values().stream().filter(row -> !stored.contains(row)).toList();
  }

  private void publishIfDue(AlertRow row, Predicate<AlertRow> publish) {
    if (row.count() > 0 && row.quietUntil() <= now) {
      set(row.cleared(publish.test(row) ? now + QUIET_TIME.toMillis() : 0));
    }
  }

  private boolean getsEvents() {
    return subject.settings().topics().stream().anyMatch(Rules::isReserved);
  }

  private AlertRow plus(Incident incident) {
    return row(incident.kind()).plus(incident.count(), incident.error(), incident.quotedId(), now);
  }

  private AlertRow row(Kind kind) {
    return rows.getOrDefault(kind, AlertRow.blank(subject, kind));
  }

  private void set(AlertRow row) {
    rows.put(row.kind(), row);
  }
}
