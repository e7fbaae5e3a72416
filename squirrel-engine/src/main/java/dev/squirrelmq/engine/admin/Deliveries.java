package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.spi.store.AttemptRow;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.Ids;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One subscription's deliveries of some messages, by message id. */
record Deliveries(Map<Long, Pending> pending, Map<Long, Finished> finished) {
  static Deliveries read(Tables tables, long subscriptionId, List<Long> messageIds) {
    Map<Long, Pending> pending = new HashMap<>();
    tables
        .pending()
        .find(DeliveryKey.all(subscriptionId, messageIds))
        .forEach(delivery -> pending.put(delivery.key().messageId(), delivery));
    Map<Long, Finished> finished = new HashMap<>();
    tables
        .finished()
        .find(
            DeliveryKey.all(
                subscriptionId,
                messageIds.stream().filter(id -> !pending.containsKey(id)).toList()))
        .forEach(delivery -> finished.put(delivery.key().messageId(), delivery));
    return new Deliveries(pending, finished);
  }

  /** The messages that a subscription has in a state, or in any if that is null. */
  static List<Long> ids(
      Tables tables, long subscriptionId, @Nullable DeliveryState state, IdRange range) {
    return range.merge(
        (state == null ? Stream.of(DeliveryState.values()) : Stream.of(state))
            .map(
                wanted ->
                    wanted == DeliveryState.PENDING
                        ? tables.pending().ids(subscriptionId, range)
                        : tables.finished().ids(subscriptionId, wanted, range)));
  }

  /** The reply to the last attempt of each dead letter that got one, by message id. */
  Map<Long, String> lastResponses(Tables tables) {
    List<DeliveryKey> dead =
        finished.values().stream()
            .filter(delivery -> delivery.state() == DeliveryState.DEAD)
            .map(Finished::key)
            .toList();
    Map<Long, String> responses = new HashMap<>();
    for (AttemptRow attempt : tables.finished().attempts(dead, 1)) {
      long id = attempt.key().messageId();
      if (attempt.response() != null
          && attempt.turn() + 1 == requireNonNull(finished.get(id)).tries().turn()) {
        responses.put(id, attempt.response());
      }
    }
    return responses;
  }

  static @Nullable Instant nextAttemptAt(Pending delivery) {
    return delivery.awaitsRetry() ? Instant.ofEpochMilli(delivery.until()) : null;
  }

  /** The message id that a cursor stands for. */
  static long cursor(Paging paging, long ifNone) {
    String cursor = paging.cursor();
    return cursor == null
        ? ifNone
        : Ids.parse(cursor)
            .orElseThrow(
                () -> Rules.broken("cursor", cursor, "must be the next of an earlier page"));
  }
}
