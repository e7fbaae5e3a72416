package dev.squirrelmq.engine.tx;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Limits;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.PendingTable;
import dev.squirrelmq.engine.spi.store.PendingTable.DueRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.LongFunction;

/**
 * Finds and leases the deliveries that are due. One statement finds them for all subscriptions of a
 * batch, and one stores the leases.
 */
public final class Leases {
  /** An app leases no more than this in a transaction, so it would be wasteful to read more. */
  private static final int MOST_READ = 4 * Limits.BATCH;

  private static final Comparator<Pending> DUE_ORDER =
      Comparator.comparingLong((Pending row) -> row.awaitsRetry() ? row.until() : Pending.NEVER)
          .thenComparingLong(row -> row.key().messageId());

  private final PendingTable table;
  private final RowCache<DeliveryKey, Pending> rows;
  private final LongFunction<SubscriptionChanges> allChanges;
  private final long now;
  private final Map<Long, IntSupplier> expected = new LinkedHashMap<>();
  private final Map<Long, Candidates> candidates = new HashMap<>();
  private final List<Pending> unwritten = new ArrayList<>();

  Leases(
      PendingTable table,
      RowCache<DeliveryKey, Pending> rows,
      LongFunction<SubscriptionChanges> allChanges,
      long now) {
    this.table = table;
    this.rows = rows;
    this.allChanges = allChanges;
    this.now = now;
  }

  /**
   * Adds a subscription to the read that comes just before the jobs that {@link WriteJob#goesLast
   * go last}. The limit is asked for then.
   */
  public void expect(long subscriptionId, IntSupplier limit) {
    expected.put(subscriptionId, limit);
  }

  /** What may be handed out now. It may be cut short at the limit that was expected. */
  public Due due(long subscriptionId, int limit) {
    if (!candidates.containsKey(subscriptionId)) {
      expect(subscriptionId, () -> limit);
      readExpected(List.of(this));
    }
    Candidates found = requireNonNull(candidates.remove(subscriptionId));
    int most = Math.min(limit, found.limit());
    List<Pending> due =
        found.rows().stream()
            .filter(row -> row.dueAt() <= now)
            .sorted(DUE_ORDER)
            .limit(most)
            .toList();
    long nextRetryAt =
        found.rows().stream()
            .mapToLong(Pending::dueAt)
            .filter(time -> time > now)
            .min()
            .orElse(Pending.NEVER);
    return new Due(rows.found(due), due.size() < most, nextRetryAt);
  }

  /** Leases deliveries that {@link #due} has just returned, and returns them as they now are. */
  public List<Pending> lease(List<Pending> due, long until) {
    List<Pending> leases = new ArrayList<>(due.size());
    for (Pending before : due) {
      Pending leased = before.asHandedOut(Pending.Stage.LEASED, now, until);
      if (rows.isUnwritten(leased.key())) {
        rows.set(leased.key(), leased);
      } else {
        unwritten.add(leased);
        rows.written(leased);
      }
      allChanges.apply(leased.key().subscriptionId()).recordLease(before, leased);
      leases.add(leased);
    }
    return leases;
  }

  /** Writes the changed deliveries of the apps that expect a read, and then reads for them all. */
  static void readExpected(List<Leases> apps) {
    WriteSet changes = new WriteSet();
    List<DueRange> ranges = new ArrayList<>();
    Map<Long, Candidates> unread = new HashMap<>();
    for (Leases app : apps) {
      Map<Long, Candidates> wanted = app.takeExpected();
      if (!wanted.isEmpty()) {
        app.drainExceptOpened(changes, wanted);
        wanted.forEach((id, those) -> ranges.addAll(app.ranges(id, those.limit())));
        app.candidates.putAll(wanted);
        unread.putAll(wanted);
      }
    }
    if (!unread.isEmpty()) {
      PendingTable table = apps.get(0).table;
      changes.writePendingTo(table);
      for (Pending row : table.firstDue(ranges)) {
        requireNonNull(unread.get(row.key().subscriptionId())).rows().add(row);
      }
    }
  }

  void drainTo(WriteSet changes) {
    changes.leases.addAll(unwritten);
    unwritten.clear();
  }

  private Map<Long, Candidates> takeExpected() {
    Map<Long, Candidates> wanted = new HashMap<>();
    int total = 0;
    for (Map.Entry<Long, IntSupplier> subscription : expected.entrySet()) {
      int limit = total < MOST_READ ? subscription.getValue().getAsInt() : 0;
      if (limit > 0) {
        wanted.put(subscription.getKey(), new Candidates(limit, new ArrayList<>()));
        total += limit;
      }
    }
    expected.clear();
    return wanted;
  }

  /** What this transaction has opened stays unwritten, so that its lease costs no second write. */
  private void drainExceptOpened(WriteSet changes, Map<Long, Candidates> wanted) {
    drainTo(changes);
    for (Pending opened :
        rows.drainExcept(
            changes.pending,
            row -> wanted.containsKey(row.key().subscriptionId()) && row.dueAt() == 0)) {
      requireNonNull(wanted.get(opened.key().subscriptionId())).rows().add(opened);
    }
  }

  /** The ready deliveries, the retries that are due, and the first retry that is not due yet. */
  private List<DueRange> ranges(long subscriptionId, int limit) {
    return List.of(
        new DueRange(subscriptionId, 0, 0, limit),
        new DueRange(subscriptionId, 1, now, limit),
        new DueRange(subscriptionId, now + 1, Pending.NEVER, 1));
  }

  /**
   * What a subscription has due.
   *
   * @param deliveries the retries that are due, and then ready deliveries, oldest first
   * @param isAll whether nothing else is due
   * @param nextRetryAt when the first retry that is not due yet will be, or {@link Pending#NEVER}
   */
  public record Due(List<Pending> deliveries, boolean isAll, long nextRetryAt) {}

  /** The rows among which a subscription's first {@code limit} due deliveries are. */
  private record Candidates(int limit, List<Pending> rows) {}
}
