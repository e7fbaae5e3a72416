package dev.squirrelmq.engine.admin;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the ids of the messages that may match a query. The caller checks each of them. */
interface MessageIndex {
  int MOST_MERGED = 50;

  /** Up to this many open deliveries are a shorter way than a tenant's messages. */
  int FEW_DELIVERIES = 5000;

  List<Long> ids(Tables tables, IdRange range);

  /** The index that narrows most, or null if every message of the app is a candidate. */
  static @Nullable MessageIndex choose(Tables tables, Access access, MessageQuery query) {
    if (query.idempotencyKey() != null) {
      return by(access, MessageTable.Field.IDEMPOTENCY_KEY, query.idempotencyKey());
    }
    if (query.orderKey() != null) {
      return by(access, MessageTable.Field.ORDER_KEY, query.orderKey());
    }
    if (query.state() != null && query.state() != MessageState.ROUTED) {
      return by(access, MessageTable.Field.STATE, query.state());
    }
    MessageIndex open = byOpenDeliveries(tables, access, query);
    if (open != null) {
      return open;
    }
    if (query.tenant() != null) {
      return by(access, MessageTable.Field.TENANT, query.tenant());
    }
    if (access.isClient()) {
      return ofClient(access, query.delivery());
    }
    if (query.topic() == null) {
      return null;
    }
    TopicsInUse topics =
        TopicsInUse.matching(
            tables.messages(), access.app().id(), List.of(query.topic()), MOST_MERGED);
    return topics.topics() == null
        ? null
        : (later, range) -> topics.messageIds(later.messages(), range);
  }

  static MessageIndex of(List<Long> ids) {
    return (tables, range) ->
        range.merge(
            Stream.of(
                ids.stream().filter(id -> id > range.after() && id < range.before()).toList()));
  }

  static MessageIndex by(Access access, MessageTable.Field field, Object value) {
    return (tables, range) ->
        tables.messages().ids(access.app().id(), new MessageTable.Lookup(field, value), range);
  }

  /** The counters tell which subscriptions have pending or dead deliveries, and how many. */
  private static @Nullable MessageIndex byOpenDeliveries(
      Tables tables, Access access, MessageQuery query) {
    DeliveryState state = query.delivery();
    if (state != DeliveryState.PENDING && state != DeliveryState.DEAD) {
      return null;
    }
    List<Long> subscriptionIds = new ArrayList<>();
    long total = 0;
    for (Counter counter : tables.counters().of(access.app().id())) {
      long count =
          state == DeliveryState.DEAD ? counter.counts().dead() : counter.counts().pending();
      if (count > 0 && access.seesDeliveriesOf(counter.subscriptionId())) {
        subscriptionIds.add(counter.subscriptionId());
        total += count;
      }
    }
    return total <= FEW_DELIVERIES
            || (query.tenant() == null && subscriptionIds.size() <= MOST_MERGED)
        ? byDeliveries(subscriptionIds, state)
        : null;
  }

  private static MessageIndex ofClient(Access access, @Nullable DeliveryState state) {
    MessageIndex received =
        byDeliveries(access.subscriptions().stream().map(SubscriptionRow::id).toList(), state);
    MessageIndex published = by(access, MessageTable.Field.PUBLISHER, access.caller().keyId());
    return state != null
        ? received
        : (tables, range) ->
            range.merge(Stream.of(published.ids(tables, range), received.ids(tables, range)));
  }

  private static MessageIndex byDeliveries(
      List<Long> subscriptionIds, @Nullable DeliveryState state) {
    return (tables, range) ->
        range.merge(subscriptionIds.stream().map(id -> Deliveries.ids(tables, id, state, range)));
  }
}
