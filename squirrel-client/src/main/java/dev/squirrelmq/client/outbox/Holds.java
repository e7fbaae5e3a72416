package dev.squirrelmq.client.outbox;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The order keys and messages whose later rows must wait, because an earlier one has not gone. */
final class Holds {
  private final Map<String, Long> orderKeys = new HashMap<>();
  private final Map<String, Long> messages = new HashMap<>();

  void behind(Row row) {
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

  /** Those of the rows, given oldest first, that may go. The others hold back theirs in turn. */
  List<Row> free(List<Row> rows) {
    List<Row> free = new ArrayList<>();
    for (Row row : rows) {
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
