package dev.squirrelmq.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.store.DeliveryKey;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.PendingTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/** Short cuts for what nearly every delivery goes through: being handed out, and succeeding. */
public final class HandOuts {
  private final PendingTable table;
  private final Rows<DeliveryKey, Pending> rows;
  private final LongFunction<Tally> tallies;
  private final long now;
  private final Map<DeliveryKey, Pending> ending = new LinkedHashMap<>();

  HandOuts(
      PendingTable table, Rows<DeliveryKey, Pending> rows, LongFunction<Tally> tallies, long now) {
    this.table = table;
    this.rows = rows;
    this.tallies = tallies;
    this.now = now;
  }

  /** Leases deliveries that have just been read, and returns them as they now are. */
  public List<Pending> lease(List<Pending> due, long until) {
    rows.flush();
    table.lease(due, now, until);
    List<Pending> leases = new ArrayList<>(due.size());
    for (Pending before : due) {
      Pending leased = before.asHandedOut(Pending.Stage.LEASED, now, until);
      rows.written(leased);
      tallies
          .apply(leased.key().subscriptionId())
          .record(leased.key().messageId(), before, leased, null);
      leases.add(leased);
    }
    return leases;
  }

  /**
   * Announces the outcome of a delivery as this node handed it out. Its row has hardly ever changed
   * since, and an outcome nearly always ends it; so it is removed without being read.
   */
  public void expectOutcome(Pending handedOut) {
    ending.put(handedOut.key(), handedOut);
  }

  /** Runs once all work has been prepared. A row goes back unless its outcome ends it. */
  void removeExpected() {
    table
        .removeIfUnchanged(List.copyOf(ending.values()))
        .forEach(key -> rows.set(key, requireNonNull(ending.get(key))));
  }
}
