package dev.squirrelmq.engine.tx;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.PendingTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;

/** Finds and leases the deliveries that are due, with fewer writes than a plain change of rows. */
public final class Leases {
  private static final Comparator<Pending> DUE_ORDER =
      Comparator.comparingLong((Pending row) -> row.awaitsRetry() ? row.until() : Pending.NEVER)
          .thenComparingLong(row -> row.key().messageId());

  private final PendingTable table;
  private final RowCache<DeliveryKey, Pending> rows;
  private final LongFunction<SubscriptionChanges> allChanges;
  private final long now;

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
   * What may be handed out now, as by {@link PendingTable#due}. Those that this transaction has
   * opened stay unwritten, so that leasing them costs no second write.
   */
  public List<Pending> due(long subscriptionId, int limit) {
    List<Pending> opened =
        rows.flushExcept(row -> row.key().subscriptionId() == subscriptionId && row.dueAt() == 0);
    List<Pending> due = new ArrayList<>(rows.found(table.due(subscriptionId, now, limit)));
    if (!opened.isEmpty()) {
      due.addAll(opened);
      due.sort(DUE_ORDER);
    }
    return due.subList(0, Math.min(limit, due.size()));
  }

  /** When the next retry is due, after a call of {@link #due}. */
  public long nextDue(long subscriptionId) {
    return table.nextDue(subscriptionId, now);
  }

  /** Leases deliveries that {@link #due} has just returned, and returns them as they now are. */
  public List<Pending> lease(List<Pending> due, long until) {
    List<Pending> stored = new ArrayList<>();
    List<Pending> leases = new ArrayList<>(due.size());
    for (Pending before : due) {
      Pending leased = before.asHandedOut(Pending.Stage.LEASED, now, until);
      if (rows.isUnwritten(leased.key())) {
        rows.set(leased.key(), leased);
      } else {
        stored.add(before);
        rows.written(leased);
      }
      allChanges.apply(leased.key().subscriptionId()).recordLease(before, leased);
      leases.add(leased);
    }
    table.lease(stored, now, until);
    return leases;
  }
}
