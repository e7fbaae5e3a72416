package dev.squirrelmq.engine.rules;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.FanOut;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.PhaseRules;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Routes messages whose deliveries are too many for one transaction. The first transaction stores
 * all messages and a {@link FanOut}, so a batch is still stored whole or not at all. Each later
 * transaction of the app, on any node, then writes some of the deliveries.
 *
 * <p>Until the end, the app's publishes and changes of subscriptions wait. So every step finds the
 * receivers that the publish found, and no later message overtakes.
 */
final class WideFanOut {
  /** A publish with more deliveries than this is routed in steps. */
  static final int THRESHOLD = 4000;

  // Messages are routed in groups, subscription by subscription, so that a step touches few
  // counters and pages. These two bound the work of finding a group's receivers in each step.
  private static final int GROUP_MESSAGES = 250;
  private static final int GROUP_MATCHES = 100_000;

  private WideFanOut() {}

  /** The app must have no other messages between the two ids. */
  static void begin(AppTransaction tx, long firstMessageId, long lastMessageId) {
    tx.setFanOut(new FanOut(firstMessageId, lastMessageId, 0));
  }

  static void step(AppTransaction tx) {
    FanOut fanOut = requireNonNull(tx.fanOut());
    Queue<Cursor> cursors =
        new PriorityQueue<>(
            Comparator.comparingLong((Cursor cursor) -> cursor.subscription().id())
                .thenComparingLong(cursor -> cursor.message().id()));
    long groupEnd = fanOut.lastMessageId();
    long matchCount = 0;
    for (StoredMessage message : nextMessages(tx, fanOut)) {
      groupEnd = message.id();
      List<SubscriptionRow> matches =
          message.state() == MessageState.ROUTED && !message.erased()
              ? tx.app().router().match(message.topic())
              : List.of();
      new Cursor(message, matches, indexAfter(matches, fanOut.afterSubscriptionId()))
          .addTo(cursors);
      matchCount += matches.size();
      if (matchCount >= GROUP_MATCHES) {
        break;
      }
    }
    long lastSubscriptionId = route(tx, cursors);
    if (!cursors.isEmpty()) {
      tx.setFanOut(new FanOut(fanOut.firstMessageId(), fanOut.lastMessageId(), lastSubscriptionId));
    } else if (groupEnd < fanOut.lastMessageId()) {
      begin(tx, groupEnd + 1, fanOut.lastMessageId());
    } else {
      tx.setFanOut(null);
    }
  }

  private static List<StoredMessage> nextMessages(AppTransaction tx, FanOut fanOut) {
    IdRange rest =
        new IdRange(fanOut.firstMessageId() - 1, fanOut.lastMessageId() + 1, GROUP_MESSAGES, false);
    return tx
        .flushAndQuery(
            tables ->
                tables
                    .messages()
                    .find(tables.messages().ids(tx.app().id(), MessageTable.Lookup.ALL, rest)))
        .stream()
        .sorted(Comparator.comparingLong(StoredMessage::id))
        .toList();
  }

  /** Serves whole subscriptions until the step is full, and returns the id of the last. */
  private static long route(AppTransaction tx, Queue<Cursor> cursors) {
    long last = 0;
    int opened = 0;
    while (!cursors.isEmpty()
        && (opened < PhaseRules.FAN_OUT_STEP || cursors.element().subscription().id() == last)) {
      Cursor cursor = cursors.remove();
      StoredMessage message = cursor.message();
      SubscriptionRow subscription = cursor.subscription();
      if (Access.receives(
          tx.app(), subscription, message.topic(), message.tenant(), message.headers())) {
        Routing.route(tx, message, null, List.of(subscription));
        opened++;
      }
      last = subscription.id();
      new Cursor(message, cursor.matches(), cursor.index() + 1).addTo(cursors);
    }
    return last;
  }

  /** The router lists its matches in the order of their ids. */
  private static int indexAfter(List<SubscriptionRow> matches, long subscriptionId) {
    int index = 0;
    while (index < matches.size() && matches.get(index).id() <= subscriptionId) {
      index++;
    }
    return index;
  }

  /** A message, and the next of its matching subscriptions. */
  private record Cursor(StoredMessage message, List<SubscriptionRow> matches, int index) {
    SubscriptionRow subscription() {
      return matches.get(index);
    }

    void addTo(Queue<Cursor> cursors) {
      if (index < matches.size()) {
        cursors.add(this);
      }
    }
  }
}
