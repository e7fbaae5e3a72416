package dev.squirrelmq.engine.node;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.store.Cluster;
import dev.squirrelmq.engine.spi.store.Signal;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits until no other node holds an erased message for sending. A node reads deliveries ahead, and
 * a signal can be late or lost. So the signal is repeated until each live node has confirmed it.
 */
final class ErasureBarrier {
  private static final Duration REPEAT = Duration.ofSeconds(1);
  private static final Duration CHECK = Duration.ofMillis(10);

  /** Well over a lease, after which a node that does not answer has stopped sending. */
  private static final Duration LONGEST = Cluster.LEASE.multipliedBy(3);

  private final Membership membership;
  private final Announcer announcer;

  /** The nodes that have confirmed, for each ticket that this node waits for. */
  private final Map<Long, Set<Long>> confirmed = new ConcurrentHashMap<>();

  ErasureBarrier(Membership membership, Announcer announcer) {
    this.membership = membership;
    this.announcer = announcer;
  }

  void await(long appId) {
    long ticket = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
    Set<Long> nodes = ConcurrentHashMap.newKeySet();
    confirmed.put(ticket, nodes);
    try {
      long began = System.nanoTime();
      long repeatAfter = 0;
      do {
        long waited = System.nanoTime() - began;
        if (waited > LONGEST.toNanos() || Thread.currentThread().isInterrupted()) {
          throw new SquirrelException.Unavailable(
              "erasure-unfinished",
              "the messages are erased, but a node has not confirmed that it will not send them;"
                  + " repeat the call",
              null);
        }
        if (waited >= repeatAfter) {
          announcer.add(Signal.Kind.ERASED, ticket, appId);
          repeatAfter = waited + REPEAT.toNanos();
        }
        LockSupport.parkNanos(CHECK.toNanos());
      } while (!nodes.containsAll(membership.peerIds()));
    } finally {
      confirmed.remove(ticket);
    }
  }

  /** Tells the node that waits with this ticket that this node is done. */
  void confirm(long ticket) {
    announcer.add(Signal.Kind.ERASURE_SEEN, ticket, membership.nodeId());
  }

  void onConfirmed(long ticket, long nodeId) {
    Set<Long> nodes = confirmed.get(ticket);
    if (nodes != null) {
      nodes.add(nodeId);
    }
  }
}
