package dev.squirrelmq.client.listener;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.client.internal.DaemonThreads;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Extends the leases of the deliveries in a prefetch window, well before they run out. */
final class LeaseRenewer {
  private final Inlet inlet;
  private final Duration lease;
  private final PrefetchWindow window;
  private final ScheduledExecutorService timer;

  LeaseRenewer(String subscription, Inlet inlet, Duration lease, PrefetchWindow window) {
    this.inlet = inlet;
    this.lease = lease;
    this.window = window;
    timer = DaemonThreads.timer("squirrel-" + subscription + "-leases");
    long period = Math.max(1, lease.toMillis() / 10);
    var unused =
        timer.scheduleWithFixedDelay(this::extendDue, period, period, TimeUnit.MILLISECONDS);
  }

  void close() {
    timer.shutdownNow();
  }

  private void extendDue() {
    List<LeasedDelivery> due = window.beginExtending();
    for (int from = 0; from < due.size(); from += Limits.BATCH) {
      extend(due.subList(from, Math.min(due.size(), from + Limits.BATCH)));
    }
  }

  private void extend(List<LeasedDelivery> leases) {
    long askedAt = System.nanoTime();
    List<String> receipts = leases.stream().map(held -> held.delivery.receipt()).toList();
    var unused =
        Futures.of(() -> inlet.extend(receipts, lease))
            .whenComplete(
                (stale, failure) ->
                    window.endExtending(
                        leases, askedAt, failure == null ? Set.copyOf(stale) : null));
  }
}
