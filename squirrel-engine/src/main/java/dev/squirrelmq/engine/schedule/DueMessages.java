package dev.squirrelmq.engine.schedule;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.rules.RouteDueJob;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the next scheduled messages of an app to route. They go in the order of their due times.
 * But while a burst is being worked off, a message that has just fallen due goes first if it has
 * another topic or tenant, or goes to other subscriptions. So the burst does not make it late.
 */
record DueMessages(Tables tables, AppView app, long now) {
  private static final int CHUNK = 1000;
  private static final int LOADED_AT_ONCE = 125;

  /** Each app may have a chunk waiting for the writer, and headers can be large. */
  private static final long MOST_HEADER_BYTES = 256 * 1024;

  /** For how long after its due time a message may overtake a burst. */
  private static final long OVERTAKING_MILLIS = 3000;

  private static final int MOST_OVERTAKING = 250;

  /** How many messages of a burst are matched with the subscriptions, to see where it goes. */
  private static final int BURST_SAMPLE = 100;

  // Each check of an order key takes two queries, and reads the key's kept messages.
  private static final int MOST_ORDER_KEY_CHECKS = 25;
  private static final int MOST_MESSAGES_OF_A_KEY = 100;

  private static final Comparator<StoredMessage> BY_DUE_TIME =
      Comparator.comparingLong(StoredMessage::deliverAt).thenComparingLong(StoredMessage::id);

  RouteDueJob next() {
    List<Long> ids = tables.schedule().due(app.id(), now, CHUNK);
    List<StoredMessage> earliest = load(ids);
    if (earliest.size() == ids.size() && ids.size() < CHUNK) {
      return new RouteDueJob(
          earliest, tables.schedule().nextDue(app.id(), now).orElse(Pending.NEVER));
    }
    List<StoredMessage> due = overtaking(earliest);
    due.addAll(earliest);
    return new RouteDueJob(due, now);
  }

  private List<StoredMessage> overtaking(List<StoredMessage> burst) {
    long after = Math.max(burst.get(burst.size() - 1).deliverAt(), now - OVERTAKING_MILLIS);
    List<Long> ids =
        new ArrayList<>(tables.schedule().latestDue(app.id(), after, now, MOST_OVERTAKING));
    Collections.reverse(ids);
    Set<Route> busy =
        burst.stream()
            .limit(ids.isEmpty() ? 0 : BURST_SAMPLE)
            .map(this::routeOf)
            .collect(Collectors.toSet());
    List<StoredMessage> chosen = new ArrayList<>();
    int checks = 0;
    for (StoredMessage message : load(ids)) {
      String orderKey = message.orderKey();
      if (!busy.contains(routeOf(message))
          && (orderKey == null
              || (checks++ < MOST_ORDER_KEY_CHECKS && isFirstOfItsKey(message, orderKey)))) {
        chosen.add(message);
      }
    }
    return chosen;
  }

  /**
   * Whether no earlier message of the order key is scheduled. False if there are too many to check.
   */
  private boolean isFirstOfItsKey(StoredMessage message, String orderKey) {
    List<Long> ids =
        tables
            .messages()
            .ids(
                app.id(),
                new MessageTable.Lookup(MessageTable.Field.ORDER_KEY, orderKey),
                new IdRange(0, Long.MAX_VALUE, MOST_MESSAGES_OF_A_KEY, false));
    return ids.size() < MOST_MESSAGES_OF_A_KEY
        && tables.messages().find(ids).stream()
            .filter(other -> other.state() == MessageState.SCHEDULED)
            .noneMatch(other -> BY_DUE_TIME.compare(other, message) < 0);
  }

  /** Loads messages in the given order, and stops early if their headers are large. */
  private List<StoredMessage> load(List<Long> ids) {
    List<StoredMessage> messages = new ArrayList<>();
    Map<Long, StoredMessage> loaded = Map.of();
    long headerBytes = 0;
    for (int i = 0; i < ids.size() && headerBytes <= MOST_HEADER_BYTES; i++) {
      if (i % LOADED_AT_ONCE == 0) {
        loaded = tables.messages().byId(ids.subList(i, Math.min(ids.size(), i + LOADED_AT_ONCE)));
      }
      StoredMessage message = requireNonNull(loaded.get(ids.get(i)));
      messages.add(message);
      headerBytes += StoredMessage.weight(0, message.headers());
    }
    return messages;
  }

  private Route routeOf(StoredMessage message) {
    List<SubscriptionRow> receivers =
        Access.receivers(app, message.topic(), message.tenant(), message.headers());
    return new Route(
        message.topic(), message.tenant(), receivers.stream().map(SubscriptionRow::id).toList());
  }

  private record Route(String topic, @Nullable String tenant, List<Long> subscriptionIds) {}
}
