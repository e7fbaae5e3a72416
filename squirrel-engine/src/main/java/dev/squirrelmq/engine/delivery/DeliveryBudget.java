package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.engine.spi.store.Pending;
import java.util.HashMap;
import java.util.Map;

/**
 * The memory for the messages that wait for a target or are being sent. A subscription may hold no
 * more than is still free, so a stuck subscription always leaves room for the others. A similar
 * limit holds for each party: an app, or a client key for the subscriptions that it owns.
 */
final class DeliveryBudget {
  /** The bytes that a delivery's objects and its connection take, beside its message. */
  private static final int OVERHEAD = 4096;

  /** A subscription is modest while it holds at most 1/64 of what is free. */
  private static final int MODEST = 64;

  /**
   * A subscription gets more only while its party holds at most this many times the free memory.
   */
  private static final int PARTY_LIMIT = 2;

  private static final int PARTY_LIMIT_IF_MODEST = 6;

  /** The limit is higher for a subscription that holds nothing yet. */
  private static final int FIRST_LIMIT = 12;

  private static final int FIRST_LIMIT_IF_MODEST = 24;

  private final Map<Long, Long> usedByParty = new HashMap<>();
  private long free;

  DeliveryBudget(long bytes) {
    free = bytes;
  }

  static DeliveryBudget forThisHeap() {
    long mebibyte = 1024 * 1024;
    return new DeliveryBudget(
        Math.min(Math.max(Runtime.getRuntime().maxMemory() / 6, 24 * mebibyte), 512 * mebibyte));
  }

  synchronized long free() {
    return free;
  }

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
      synchronized (DeliveryBudget.this) {
        return fits(OVERHEAD);
      }
    }

    boolean take(Pending delivery) {
      synchronized (DeliveryBudget.this) {
        boolean fits = fits(delivery.weight() + OVERHEAD);
        if (fits) {
          add(delivery.weight() + OVERHEAD);
        }
        return fits;
      }
    }

    void giveBack(Pending delivery) {
      synchronized (DeliveryBudget.this) {
        add(-(delivery.weight() + OVERHEAD));
      }
    }

    private boolean fits(long bytes) {
      long ofParty = usedByParty.getOrDefault(partyId, 0L);
      if (ofParty == 0) {
        // A party's first message always fits, or a very large body could never be sent.
        return free > 0;
      }
      // A subscription that holds little may exceed its party's usual limit, so that one stuck
      // subscription cannot starve the party's others.
      boolean modest = used + bytes <= free / MODEST;
      int timesFree =
          used == 0
              ? (modest ? FIRST_LIMIT_IF_MODEST : FIRST_LIMIT)
              : (modest ? PARTY_LIMIT_IF_MODEST : PARTY_LIMIT);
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
