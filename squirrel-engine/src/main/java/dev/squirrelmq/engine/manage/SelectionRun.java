package dev.squirrelmq.engine.manage;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Selection;
import dev.squirrelmq.engine.access.Acting;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.route.TopicTrie;
import dev.squirrelmq.engine.settle.Transitions;
import dev.squirrelmq.engine.store.AppState;
import dev.squirrelmq.engine.store.IdRange;
import dev.squirrelmq.engine.store.StoredMessage;
import dev.squirrelmq.engine.store.SubscriptionRow;
import dev.squirrelmq.engine.store.Tables;
import dev.squirrelmq.engine.time.Ids;
import dev.squirrelmq.engine.time.Millis;
import dev.squirrelmq.engine.trace.Deliveries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works a selection off in chunks, up to what existed at its start. Each chunk is found without a
 * lock and changed in a short transaction, so other traffic goes on in between.
 */
final class SelectionRun {
  private static final int CHUNK = 500;

  private final Acting acting;
  private final SubscriptionRow subscription;
  private final Selection selection;
  private final Remedy remedy;
  private final @Nullable TopicTrie<String> topic;
  private final long from;
  private final long to;

  SelectionRun(Acting acting, SubscriptionRow subscription, Selection selection, Remedy remedy) {
    this.acting = acting;
    this.subscription = subscription;
    this.selection = selection;
    this.remedy = remedy;
    this.topic = selection.topic() == null ? null : TopicTrie.of(List.of(selection.topic()));
    this.from = selection.from() == null ? 0 : Millis.of(selection.from());
    this.to = selection.to() == null ? Long.MAX_VALUE : Millis.of(selection.to());
  }

  /** Applies the remedy, unless this is a dry run, and counts what it applies to. */
  long count() {
    long count = selection.ids() == null ? byConditions() : byIds(selection.ids());
    if (!selection.dryRun()) {
      acting.change(
          subscription.appId(),
          1,
          (ledger, access) -> {
            remedy.conclude(ledger.tally(subscription.id()));
            return count;
          });
    }
    return count;
  }

  private long byIds(List<String> given) {
    List<Long> ids =
        given.stream()
            .map(
                id ->
                    Ids.parse(id).orElseThrow(() -> Rules.broken("ids", id, "is not a message id")))
            .distinct()
            .sorted(remedy.newestFirst() ? Comparator.reverseOrder() : Comparator.naturalOrder())
            .toList();
    long count = 0;
    for (int start = 0; start < ids.size(); start += CHUNK) {
      count += work(ids.subList(start, Math.min(ids.size(), start + CHUNK)));
    }
    return count;
  }

  private long byConditions() {
    AppState app =
        acting
            .read(tables -> tables.apps().state(acting.caller().app()))
            .orElseThrow(() -> Catalog.noSuchApp(acting.caller().app()));
    IdRange range = Ids.publishedBetween(app, from, to, CHUNK, remedy.newestFirst());
    long count = 0;
    while (true) {
      IdRange rest = range;
      List<Long> ids = acting.read(tables -> remedy.candidates(tables, subscription, rest));
      count += work(ids);
      if (ids.size() < CHUNK) {
        return count;
      }
      range = range.past(ids.get(CHUNK - 1));
    }
  }

  private long work(List<Long> ids) {
    boolean byMessage = topic != null || selection.from() != null || selection.to() != null;
    boolean readFirst = selection.dryRun() || byMessage || remedy.needsMessages();
    if (!readFirst) {
      return apply(ids);
    }
    Map<Long, Remedy.Case> cases = acting.read(tables -> cases(tables, ids, byMessage));
    if (selection.dryRun()) {
      return cases.size();
    }
    long count = 0;
    long bytes = 0;
    List<Long> part = new ArrayList<>();
    for (Map.Entry<Long, Remedy.Case> chosen : cases.entrySet()) {
      StoredMessage message = chosen.getValue().message();
      part.add(chosen.getKey());
      // Changing a message's state may rewrite its body.
      bytes += message == null ? 0 : message.size();
      if (bytes >= Limits.BATCH_BYTES) {
        count += apply(List.copyOf(part));
        part.clear();
        bytes = 0;
      }
    }
    return count + apply(part);
  }

  private long apply(List<Long> chosen) {
    if (chosen.isEmpty()) {
      return 0;
    }
    return acting.change(
        subscription.appId(),
        chosen.size(),
        (ledger, access) -> {
          Transitions transitions = new Transitions(ledger, access.again(subscription));
          Collection<Remedy.Case> cases = cases(ledger.tables(), chosen, false).values();
          for (Remedy.Case delivery : cases) {
            ledger.pending().found(Stream.ofNullable(delivery.pending()).toList());
            ledger.finished().found(Stream.ofNullable(delivery.finished()).toList());
            remedy.apply(transitions, delivery);
          }
          remedy.afterChunk(ledger, cases);
          return cases.size();
        });
  }

  /** Those of the messages that are selected and that the remedy applies to, in the given order. */
  private Map<Long, Remedy.Case> cases(Tables tables, List<Long> ids, boolean byMessage) {
    Deliveries deliveries = Deliveries.read(tables, subscription.id(), ids);
    Map<Long, StoredMessage> messages =
        byMessage || remedy.needsMessages() ? tables.messages().byId(ids) : Map.of();
    Map<Long, Remedy.Case> cases = new LinkedHashMap<>();
    for (long id : ids) {
      Remedy.Case delivery =
          new Remedy.Case(
              deliveries.pending().get(id), deliveries.finished().get(id), messages.get(id));
      if (remedy.appliesTo(delivery)
          && (!byMessage || selects(delivery.message()))
          && (selection.error() == null || selection.error().equals(delivery.lastError()))) {
        cases.put(id, delivery);
      }
    }
    return cases;
  }

  private boolean selects(@Nullable StoredMessage message) {
    return message != null
        && message.publishedAt() >= from
        && message.publishedAt() < to
        && (topic == null || topic.matches(message.topic()));
  }
}
