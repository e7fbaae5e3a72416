package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.Offer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The latest messages for pull subscriptions, so that consumers who keep up cause no read of
 * bodies.
 */
final class RecentMessages {
  private static final long CAPACITY =
      Math.min(Runtime.getRuntime().maxMemory() / 16, 32L * 1024 * 1024);
  private static final int OVERHEAD = 512;
  private static final int LARGEST = 64 * 1024;

  private final Map<DeliveryKey, WholeMessage> oldestFirst = new LinkedHashMap<>();
  private long bytes;

  synchronized void keep(Collection<Offer> offers) {
    for (Offer offer : offers) {
      if (offer.delivery().weight() <= LARGEST
          && oldestFirst.put(offer.delivery().key(), offer.message()) == null) {
        bytes += offer.delivery().weight() + OVERHEAD;
      }
    }
    while (bytes > CAPACITY) {
      remove(oldestFirst.keySet().iterator().next());
    }
  }

  /** The deliveries' messages by id, from here or else from the store. */
  Map<Long, WholeMessage> takeOrRead(List<Pending> deliveries, Store store) {
    Map<Long, WholeMessage> messages = new HashMap<>();
    List<Long> missing = new ArrayList<>();
    for (Pending delivery : deliveries) {
      WholeMessage message = remove(delivery.key());
      if (message == null) {
        missing.add(delivery.key().messageId());
      } else {
        messages.put(delivery.key().messageId(), message);
      }
    }
    if (!missing.isEmpty()) {
      messages.putAll(store.read(tables -> tables.messages().load(missing)));
    }
    return messages;
  }

  private synchronized @Nullable WholeMessage remove(DeliveryKey key) {
    WholeMessage message = oldestFirst.remove(key);
    if (message != null) {
      bytes -= message.head().weight() + OVERHEAD;
    }
    return message;
  }
}
