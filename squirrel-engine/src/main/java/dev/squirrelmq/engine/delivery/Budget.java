package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.engine.spi.store.Pending;
import java.util.HashMap;
import java.util.Map;

/**
 * The memory that messages on their way out may take. Nobody may hold more than is still free, so
 * stuck subscriptions and parties always leave room for the others.
 */
final class Budget {
  /** Stands for a delivery's objects and its connection. */
  private static final int OVERHEAD = 4096;

  /** A subscription is modest while it holds less than this part of what is free. */
  private static final int MODEST = 64;

  private final Map<Long, Long> usedByParty = new HashMap<>();
  private long free;

  Budget(long bytes) {
    free = bytes;
  }

  static Budget forThisHeap() {
    long mebibyte = 1024 * 1024;
    return new Budget(
        Math.min(Math.max(Runtime.getRuntime().maxMemory() / 6, 24 * mebibyte), 512 * mebibyte));
  }

  /** A party is an app, or a client key for the subscriptions that it owns. */
  Share share(long partyId) {
    return new Share(partyId);
  }

  /** One subscription's part. */
  final class Share {
    private final long partyId;
    private long used;

    private Share(long partyId) {
      this.partyId = partyId;
    }

    boolean hasRoom() {
      synchronized (Budget.this) {
        return fits(OVERHEAD);
      }
    }

    boolean take(Pending delivery) {
      synchronized (Budget.this) {
        boolean fits = fits(delivery.weight() + OVERHEAD);
        if (fits) {
          add(delivery.weight() + OVERHEAD);
        }
        return fits;
      }
    }

    void giveBack(Pending delivery) {
      synchronized (Budget.this) {
        add(-(delivery.weight() + OVERHEAD));
      }
    }

    private boolean fits(long bytes) {
      long ofParty = usedByParty.getOrDefault(partyId, 0L);
      if (ofParty == 0) {
        // Even the largest body must go at some time.
        return free > 0;
      }
      // The less a subscription holds, the further its party may go for it.
      boolean modest = used + bytes <= free / MODEST;
      int timesFree = used == 0 ? (modest ? 24 : 12) : (modest ? 6 : 2);
      return used + bytes <= free && ofParty + bytes <= timesFree * (free - bytes);
    }

    private void add(long bytes) {
      used += bytes;
      free -= bytes;
      usedByParty.merge(
          partyId, bytes, (before, more) -> before + more == 0 ? null : before + more);
    }
  }
}
