package dev.squirrelmq.engine.alert;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.retention.SweepInterval;
import dev.squirrelmq.engine.rules.Alerts;
import dev.squirrelmq.engine.spi.store.AlertRow;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.WriteJob;
import dev.squirrelmq.engine.tx.Writer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds one app's subscriptions whose oldest pending delivery has passed their alertAfter. */
final class BehindCheck {
  private static final int CHUNK = 200;

  private final Store store;
  private final Writer writer;
  private final SweepInterval rounds = new SweepInterval();
  private final AtomicBoolean wanted = new AtomicBoolean();
  private Map<Long, SubscriptionRow> subjects = Map.of();
  private @Nullable Duration shortest;
  private long configVersion;

  BehindCheck(Store store, Writer writer) {
    this.store = store;
    this.writer = writer;
  }

  void lookAgain() {
    wanted.set(true);
  }

  void step(AppView app) {
    if (app.configVersion() != configVersion) {
      learn(app);
    }
    long now = store.now();
    if (shortest == null || !(rounds.begin(now, shortest) || wanted.get())) {
      return;
    }
    wanted.set(false);
    Map<Long, Long> behind = store.read(tables -> pendingOfThoseBehind(tables, now));
    Set<Long> reported = Set.copyOf(store.read(tables -> tables.alerts().behind(app.id())));
    List<Long> changed =
        Stream.concat(behind.keySet().stream(), reported.stream())
            .filter(id -> behind.containsKey(id) != reported.contains(id))
            .toList();
    for (int from = 0; from < changed.size(); from += CHUNK) {
      report(app, changed.subList(from, Math.min(from + CHUNK, changed.size())), behind);
    }
  }

  /** Finds the subscriptions that somebody would get this event about. */
  private void learn(AppView app) {
    configVersion = app.configVersion();
    List<Access> watchers =
        Access.receivers(app, AlertRow.Kind.BEHIND.topic(), null, Map.of()).stream()
            .map(SubscriptionRow::ownerId)
            .distinct()
            .map(keyId -> Access.ofKey(app, keyId))
            .toList();
    subjects =
        app.subscriptions().values().stream()
            .filter(row -> !row.settings().topics().stream().allMatch(Rules::isReserved))
            .filter(row -> watchers.stream().anyMatch(key -> key.mayReceiveEventsOf(row.ownerId())))
            .collect(Collectors.toMap(SubscriptionRow::id, row -> row));
    shortest =
        subjects.values().stream()
            .map(row -> row.settings().alertAfter())
            .min(Duration::compareTo)
            .orElse(null);
    lookAgain();
  }

  private Map<Long, Long> pendingOfThoseBehind(Tables tables, long now) {
    Map<Long, Long> pending = new HashMap<>();
    for (Counter counter : tables.counters().find(subjects.keySet())) {
      if (counter.counts().screened() > 0) {
        pending.put(counter.subscriptionId(), counter.counts().screened());
      }
    }
    Map<Long, Long> oldest = tables.counters().oldestPending(pending.keySet());
    pending.keySet().removeIf(id -> !isBehind(tables, subjects.get(id), oldest.get(id), now));
    return pending;
  }

  private static boolean isBehind(
      Tables tables, @Nullable SubscriptionRow subject, @Nullable Long oldest, long now) {
    if (subject == null || oldest == null) {
      return false;
    }
    long cutoff = now - subject.settings().alertAfter().toMillis();
    if (oldest > cutoff) {
      return false;
    }
    // An event that waits causes no event.
    return subject.settings().topics().stream().noneMatch(Rules::isReserved)
        || tables.counters().oldestPendingExceptEvents(subject.id()).orElse(now) <= cutoff;
  }

  private void report(AppView app, List<Long> changed, Map<Long, Long> behind) {
    WriteJob<Boolean> job =
        WriteJob.onRows(
            changed.size(),
            tx -> {
              Alerts alerts = new Alerts(tx);
              alerts.caughtUp(changed.stream().filter(id -> !behind.containsKey(id)).toList());
              for (long id : changed) {
                Long pending = behind.get(id);
                if (pending != null) {
                  alerts.fellBehind(id, pending);
                }
              }
              return true;
            });
    Futures.await(writer.submitBackground(app.id(), job));
  }
}
