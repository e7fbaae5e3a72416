package dev.squirrelmq.rabbitmq;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes the users of keys that are gone, and the virtual hosts of apps that are gone.
 *
 * <p>This node's layout may lag behind another node's, so a name that is missing from it may simply
 * be new. A name counts as deleted only if an earlier layout had it, or if it is a user that stays
 * unknown for a while after the start.
 */
final class OrphanCleaner {
  private static final Logger log = LoggerFactory.getLogger(OrphanCleaner.class);
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(2);
  private static final Duration LAYOUT_LAG = Duration.ofSeconds(5);
  private static final Duration REST = Duration.ofHours(1);
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final ManagementApi management;
  private final ReconcileLoop rounds = new ReconcileLoop("orphan-cleaner", this::round);
  private final Set<Long> goneKeys = ConcurrentHashMap.newKeySet();
  private final Map<String, CompletableFuture<Void>> goneVirtualHosts = new ConcurrentHashMap<>();
  private Set<Long> keys = Set.of();
  private @Nullable Set<Long> foundAtStart;
  private long foundAt;
  private volatile boolean failing;

  OrphanCleaner(ManagementApi management) {
    this.management = management;
  }

  void start() {
    rounds.start();
  }

  synchronized void keepKeys(Set<Long> current) {
    condemn(keys, current);
    goneKeys.removeAll(current);
    keys = current;
  }

  /**
   * Deletes a virtual host after this node has disconnected from it. Otherwise the node would
   * create it again.
   */
  void removeVirtualHost(String name, CompletableFuture<Void> left) {
    goneVirtualHosts.put(name, left);
    rounds.wake();
  }

  /** An app of that name exists again, and another node may be using the virtual host. */
  void keepVirtualHost(String name) {
    goneVirtualHosts.remove(name);
  }

  void awaitTidy() {
    if (!failing && !(goneKeys.isEmpty() && goneVirtualHosts.isEmpty())) {
      rounds.awaitRound(PATIENCE);
    }
  }

  void stop() {
    rounds.stop();
  }

  private synchronized void condemn(Set<Long> candidates, Set<Long> current) {
    if (goneKeys.addAll(candidates.stream().filter(id -> !current.contains(id)).toList())) {
      rounds.wake();
    }
  }

  private Duration round() {
    try {
      for (long key : Set.copyOf(goneKeys)) {
        management.deleteUser(key);
        goneKeys.remove(key);
      }
      for (Map.Entry<String, CompletableFuture<Void>> gone :
          Map.copyOf(goneVirtualHosts).entrySet()) {
        gone.getValue().join();
        if (goneVirtualHosts.containsKey(gone.getKey())) {
          management.deleteVirtualHost(gone.getKey());
          goneVirtualHosts.remove(gone.getKey(), gone.getValue());
        }
      }
      Duration pause = sweepLeftovers();
      failing = false;
      return pause;
    } catch (IOException | RuntimeException e) {
      if (!failing) {
        log.warn(
            "Cannot tidy RabbitMQ's users yet, and will keep trying: {}", CloseReasons.text(e));
      }
      failing = true;
      return RETRY_PAUSE;
    }
  }

  /** Finds the users of keys that were deleted when no node could tell the broker. */
  private Duration sweepLeftovers() throws IOException {
    if (foundAtStart == null) {
      foundAtStart = management.keysWithUsers();
      foundAt = System.nanoTime();
    }
    if (System.nanoTime() - foundAt < LAYOUT_LAG.toNanos()) {
      return LAYOUT_LAG;
    }
    synchronized (this) {
      condemn(foundAtStart, keys);
    }
    foundAtStart = Set.of();
    return REST;
  }
}
