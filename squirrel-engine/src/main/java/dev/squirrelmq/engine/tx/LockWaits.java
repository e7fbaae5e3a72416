package dev.squirrelmq.engine.tx;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.store.Cluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * The apps that the writer found locked by another node. The writer never waits for a lock in the
 * database, since that would hold up its other apps. It asks again with the next batch.
 */
final class LockWaits {
  /** A frozen node has lost its locks by then, at the latest with its lease. */
  static final Duration LONGEST = Cluster.LEASE.plusSeconds(2);

  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(1);

  /** A busy node frees a lock only for a moment, so the pause must grow slowly. */
  private static final int WAIT_PER_PAUSE = 100;

  private final Map<Long, Long> since = new HashMap<>();
  private final LongSupplier nanoTime;

  LockWaits(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** Takes note of all apps that a transaction could not lock. */
  void update(Set<Long> appIds) {
    since.keySet().retainAll(appIds);
    appIds.forEach(appId -> since.putIfAbsent(appId, nanoTime.getAsLong()));
  }

  Set<Long> apps() {
    return since.keySet();
  }

  /** Ends the waits that have lasted too long, and returns their apps. */
  Set<Long> removeOverdue() {
    Set<Long> overdue =
        apps().stream()
            .filter(appId -> waited(appId).compareTo(LONGEST) > 0)
            .collect(Collectors.toSet());
    since.keySet().removeAll(overdue);
    return overdue;
  }

  /** How long to pause before the next try, if no other app has work. */
  Duration pause() {
    Duration shortest =
        apps().stream().map(this::waited).min(Duration::compareTo).orElse(Duration.ZERO);
    return SHORTEST_PAUSE.plus(shortest.dividedBy(WAIT_PER_PAUSE));
  }

  private Duration waited(long appId) {
    return Duration.ofNanos(nanoTime.getAsLong() - requireNonNull(since.get(appId)));
  }
}
