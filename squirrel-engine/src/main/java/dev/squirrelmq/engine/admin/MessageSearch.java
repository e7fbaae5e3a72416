package dev.squirrelmq.engine.admin;

import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.catalog.TopicTrie;
import dev.squirrelmq.engine.rules.Millis;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.Ids;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists messages, newest first. The index that narrows most gives candidates, and the rest of the
 * query is checked on each. A page ends early, with a cursor, once it has cost enough.
 */
final class MessageSearch {
  private static final int MOST_EXAMINED = 5000;
  private static final int MOST_LEGS_AND_ATTEMPTS = 10_000;
  private static final int TEXT_PER_ATTEMPT = 100;
  private static final int MOST_TOPICS_MERGED = 50;
  private static final int TRACED_AT_ONCE = 25;

  private final Tables tables;
  private final Access access;
  private final KeyView view;
  private final MessageQuery query;
  private final @Nullable TopicTrie<String> topic;
  private final long from;
  private final long to;

  MessageSearch(Tables tables, Access access, KeyView view, MessageQuery query) {
    this.tables = tables;
    this.access = access;
    this.view = view;
    this.query = query;
    this.topic = query.topic() == null ? null : TopicTrie.of(List.of(query.topic()));
    this.from = query.from() == null ? 0 : Millis.of(query.from());
    this.to = query.to() == null ? Long.MAX_VALUE : Millis.of(query.to());
  }

  Page<Trace> page(Paging paging) {
    AppState app =
        tables
            .apps()
            .state(access.app().name())
            .orElseThrow(() -> Catalog.noSuchApp(access.app().name()));
    IdRange range = Ids.publishedBetween(app, from, to, Math.max(paging.limit() + 1, 200), true);
    range = range.past(Math.min(range.before(), Deliveries.cursor(paging, Long.MAX_VALUE)));
    Function<IdRange, List<Long>> candidates = candidates();
    List<Trace> items = new ArrayList<>();
    int bulk = 0;
    for (int examined = 0; examined < MOST_EXAMINED; examined += range.limit()) {
      List<Long> ids = candidates.apply(range);
      Map<Long, StoredMessage> messages = tables.messages().byId(ids);
      List<StoredMessage> matches =
          ids.stream().map(messages::get).filter(Objects::nonNull).filter(this::matches).toList();
      for (int start = 0; start < matches.size(); start += TRACED_AT_ONCE) {
        List<StoredMessage> some =
            matches.subList(start, Math.min(matches.size(), start + TRACED_AT_ONCE));
        Traces traces = new Traces(tables, access, some.stream().map(StoredMessage::id).toList());
        for (StoredMessage message : some.stream().filter(traces::shows).toList()) {
          StoredMessage shown = view.head(message);
          if (shown != null) {
            if (items.size() == paging.limit() || bulk > MOST_LEGS_AND_ATTEMPTS) {
              return new Page<>(items, items.get(items.size() - 1).id());
            }
            Trace trace = traces.trace(shown);
            items.add(trace);
            bulk += bulk(trace);
          }
          if (view.isPageFull()) {
            return new Page<>(items, Long.toString(message.id()));
          }
        }
      }
      if (ids.size() < range.limit()) {
        return new Page<>(items, null);
      }
      range = range.past(ids.get(ids.size() - 1));
    }
    return new Page<>(items, Long.toString(range.before()));
  }

  /** In deliveries and attempts, of which one with much text counts as several. */
  private static int bulk(Trace trace) {
    return trace.deliveries().size()
        + trace.deliveries().stream()
            .flatMap(leg -> leg.attempts().stream())
            .mapToInt(it -> 1 + Histories.textLength(it.error(), it.response()) / TEXT_PER_ATTEMPT)
            .sum();
  }

  private Function<IdRange, List<Long>> candidates() {
    if (query.idempotencyKey() != null) {
      return by(MessageTable.Field.IDEMPOTENCY_KEY, query.idempotencyKey());
    }
    if (query.orderKey() != null) {
      return by(MessageTable.Field.ORDER_KEY, query.orderKey());
    }
    if (query.state() != null && query.state() != MessageState.ROUTED) {
      return by(MessageTable.Field.STATE, query.state());
    }
    if (query.tenant() != null) {
      return by(MessageTable.Field.TENANT, query.tenant());
    }
    if (access.isClient()) {
      List<SubscriptionRow> own = access.subscriptions();
      return range ->
          range.merge(
              Stream.concat(
                  Stream.of(by(MessageTable.Field.PUBLISHER, access.caller().keyId()).apply(range)),
                  own.stream()
                      .map(
                          subscription -> Deliveries.ids(tables, subscription.id(), null, range))));
    }
    long appId = access.app().id();
    TopicsInUse topics =
        query.topic() == null
            ? TopicsInUse.all(appId)
            : TopicsInUse.matching(
                tables.messages(), appId, List.of(query.topic()), MOST_TOPICS_MERGED);
    return range -> topics.messageIds(tables.messages(), range);
  }

  private Function<IdRange, List<Long>> by(MessageTable.Field field, Object value) {
    return range ->
        tables.messages().ids(access.app().id(), new MessageTable.Lookup(field, value), range);
  }

  private boolean matches(StoredMessage message) {
    return message.publishedAt() >= from
        && message.publishedAt() < to
        && (topic == null || topic.matches(message.topic()))
        && isAsked(query.state(), message.state())
        && isAsked(query.tenant(), message.tenant())
        && isAsked(query.orderKey(), message.orderKey())
        && isAsked(query.idempotencyKey(), message.idempotencyKey());
  }

  private static boolean isAsked(@Nullable Object wanted, @Nullable Object value) {
    return wanted == null || wanted.equals(value);
  }
}
