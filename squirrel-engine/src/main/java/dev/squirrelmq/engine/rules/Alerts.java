package dev.squirrelmq.engine.rules;

import dev.squirrelmq.engine.spi.store.AlertRow;
import dev.squirrelmq.engine.spi.store.AlertRow.Kind;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.DeferredWork.Incident;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns what happens to subscriptions into Squirrel's own events. An incident is counted in the
 * transaction that causes it, so a crash neither loses nor repeats it. Unless a subscription asks
 * for the topic, nothing is read or written.
 */
public record Alerts(AppTransaction tx) {
  /** Notes an incident that a delivery has caused. It is ignored if the message is an event. */
  public void raise(Kind kind, DeliveryKey cause, @Nullable String error) {
    raise(new Incident(cause.subscriptionId(), kind, 1, error, cause.messageId(), 0));
  }

  /** A receiver's error may quote the message, so the event is erased along with the message. */
  void died(Pending delivery, @Nullable String error) {
    long messageId = delivery.key().messageId();
    long quotedId = error != null && error.equals(delivery.lastError()) ? messageId : 0;
    raise(new Incident(delivery.key().subscriptionId(), Kind.DEAD, 1, error, messageId, quotedId));
  }

  public void raise(Kind kind, long subscriptionId, @Nullable String error) {
    raise(new Incident(subscriptionId, kind, 1, error, null, 0));
  }

  public void fellBehind(long subscriptionId, long pending) {
    raise(new Incident(subscriptionId, Kind.BEHIND, pending, null, null, 0));
  }

  /** Lets the subscriptions cause an event again when they next fall behind. */
  public void caughtUp(Collection<Long> subscriptionIds) {
    change(subscriptionIds, SubscriptionAlerts::caughtUp);
  }

  /** Publishes what was held back for the subscriptions, as far as its minute is over. */
  public void release(Collection<Long> subscriptionIds) {
    change(subscriptionIds, alerts -> {});
  }

  /** Counts the incidents of all jobs, with a few statements for all of them. */
  void update() {
    if (tx.deferred().incidents().isEmpty()) {
      return;
    }
    Map<Long, List<Incident>> incidents =
        withoutThoseOfEvents(tx.deferred().incidents()).stream()
            .collect(Collectors.groupingBy(Incident::subscriptionId));
    tx.deferred().incidents().clear();
    incidents.keySet().removeIf(id -> !isWatched(id));
    Set<Long> backingOff = wereBackingOff(incidents);
    change(
        incidents.keySet(),
        alerts -> {
          long id = alerts.subscriptionId();
          alerts.count(incidents.getOrDefault(id, List.of()), backingOff.contains(id));
        });
  }

  private void raise(Incident incident) {
    // Down and up are counted as a pair, even if only one of them is asked for.
    boolean askedFor =
        isAboutHealth(incident)
            ? isAskedFor(Kind.DOWN) || isAskedFor(Kind.UP)
            : isAskedFor(incident.kind());
    if (askedFor) {
      tx.deferred().incidents().add(incident);
    }
  }

  private boolean isAskedFor(Kind kind) {
    return !tx.app().router().match(kind.topic()).isEmpty();
  }

  /** A client key's subscription to events must not make other keys' incidents cost a write. */
  private boolean isWatched(long subscriptionId) {
    SubscriptionRow subject = tx.app().subscription(subscriptionId);
    return subject != null && AlertMessages.hasReceivers(tx.app(), subject);
  }

  private List<Incident> withoutThoseOfEvents(List<Incident> incidents) {
    List<Long> causes =
        incidents.stream().map(Incident::messageId).filter(Objects::nonNull).distinct().toList();
    Set<Long> events =
        tx.flushAndQuery(tables -> tables.messages().find(causes)).stream()
            .filter(message -> message.origin() == StoredMessage.Origin.EVENT)
            .map(StoredMessage::id)
            .collect(Collectors.toSet());
    return incidents.stream()
        .filter(incident -> incident.messageId() == null || !events.contains(incident.messageId()))
        .toList();
  }

  /** Counters are written last, so the table still has the state from before this transaction. */
  private Set<Long> wereBackingOff(Map<Long, List<Incident>> incidents) {
    List<Long> ids =
        incidents.values().stream()
            .flatMap(List::stream)
            .filter(Alerts::isAboutHealth)
            .map(Incident::subscriptionId)
            .distinct()
            .toList();
    return tx.flushAndQuery(tables -> tables.counters().find(ids)).stream()
        .filter(Counter::backingOff)
        .map(Counter::subscriptionId)
        .collect(Collectors.toSet());
  }

  private static boolean isAboutHealth(Incident incident) {
    return incident.kind() == Kind.DOWN || incident.kind() == Kind.UP;
  }

  /** Reads the subscriptions' rows, changes them, publishes what is due, and writes them. */
  private void change(Collection<Long> subscriptionIds, Consumer<SubscriptionAlerts> change) {
    Map<Long, List<AlertRow>> stored = new TreeMap<>();
    subscriptionIds.forEach(id -> stored.put(id, List.of()));
    stored.putAll(
        tx.flushAndQuery(tables -> tables.alerts().of(subscriptionIds)).stream()
            .collect(Collectors.groupingBy(AlertRow::subscriptionId)));
    List<AlertRow> changed = new ArrayList<>();
    stored.forEach(
        (id, rows) -> {
          SubscriptionRow subject = tx.app().subscription(id);
          if (subject == null) {
            rows.forEach(row -> changed.add(row.cleared(0).asOngoing(false)));
            return;
          }
          SubscriptionAlerts alerts = new SubscriptionAlerts(subject, rows, tx.now());
          change.accept(alerts);
          alerts.publishDue(row -> AlertMessages.publish(tx, subject, row));
          changed.addAll(alerts.changed());
        });
    if (!changed.isEmpty()) {
      tx.flushAndUpdate(tables -> tables.alerts().put(changed));
    }
  }
}
