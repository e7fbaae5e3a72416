package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.engine.auth.ReceiptSigner;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Pending;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The latest leases that this node has granted, so that acknowledging them causes no read. */
final class RecentLeases {
  private static final int CAPACITY = 8192;

  private final Map<DeliveryKey, Pending> oldestFirst = new LinkedHashMap<>();

  synchronized void keep(List<Pending> leases) {
    for (Pending lease : leases) {
      // An error's text would take many times the memory of the rest.
      if (lease.lastError() == null) {
        oldestFirst.put(lease.key(), lease);
      }
    }
    while (oldestFirst.size() > CAPACITY) {
      oldestFirst.remove(oldestFirst.keySet().iterator().next());
    }
  }

  synchronized List<Pending> take(Collection<ReceiptSigner.Claim> claims) {
    List<Pending> known = new ArrayList<>(claims.size());
    for (ReceiptSigner.Claim claim : claims) {
      Pending lease = oldestFirst.remove(claim.key());
      if (lease != null) {
        known.add(lease);
      }
    }
    return known;
  }
}
