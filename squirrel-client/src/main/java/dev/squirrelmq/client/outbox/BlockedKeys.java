package dev.squirrelmq.client.outbox;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The order keys and messages whose later rows must wait, because an earlier row has not been sent.
 */
final class BlockedKeys {
  private final Map<String, Long> orderKeys = new HashMap<>();
  private final Map<String, Long> messages = new HashMap<>();

  void behind(OutboxRow row) {
    behindMessage(row.message(), row.id());
    if (row.orderKey() != null) {
      behindOrderKey(row.orderKey(), row.id());
    }
  }

  void behindMessage(String message, long id) {
    messages.merge(message, id, Math::min);
  }

  void behindOrderKey(String key, long id) {
    orderKeys.merge(key, id, Math::min);
  }

  /**
   * Returns the rows that may be sent, from rows given oldest first. A row that must wait also
   * blocks its own order key and message.
   */
  List<OutboxRow> free(List<OutboxRow> rows) {
    List<OutboxRow> free = new ArrayList<>();
    for (OutboxRow row : rows) {
      if (orderKeys.getOrDefault(row.orderKey(), Long.MAX_VALUE) < row.id()
          || messages.getOrDefault(row.message(), Long.MAX_VALUE) < row.id()) {
        behind(row);
      } else {
        free.add(row);
      }
    }
    return free;
  }
}
