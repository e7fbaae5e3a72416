package dev.squirrelmq.engine.dispatch;

import dev.squirrelmq.engine.store.Pending;
import java.util.HashMap;
import java.util.Map;

/**
 * The memory that messages on their way out may take. Nobody may hold more than is still free, so
 * stuck subscriptions and apps always leave room for the others.
 */
final class Budget {
  /** Stands for a delivery's objects and its connection. */
  private static final int OVERHEAD = 4096;

  /** A subscription is modest while it holds less than this part of what is free. */
  private static final int MODEST = 64;

  private final Map<Long, Long> usedByApp = new HashMap<>();
  private long free;

  Budget(long bytes) {
    free = bytes;
  }

  static Budget forThisHeap() {
    long mebibyte = 1024 * 1024;
    return new Budget(
        Math.min(Math.max(Runtime.getRuntime().maxMemory() / 6, 24 * mebibyte), 512 * mebibyte));
  }

  Share share(long appId) {
    return new Share(appId);
  }

  /** One subscription's part. */
  final class Share {
    private final long appId;
    private long used;

    private Share(long appId) {
      this.appId = appId;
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
      long ofApp = usedByApp.getOrDefault(appId, 0L);
      if (ofApp == 0) {
        // Even the largest body must go at some time.
        return free > 0;
      }
      // The less a subscription holds, the further its app may go for it.
      int appTimesFree = (used + bytes <= free / MODEST ? 6 : 2) * (used == 0 ? 2 : 1);
      return used + bytes <= free && ofApp + bytes <= appTimesFree * (free - bytes);
    }

    private void add(long bytes) {
      used += bytes;
      free -= bytes;
      usedByApp.merge(appId, bytes, (before, more) -> before + more == 0 ? null : before + more);
    }
  }
}
