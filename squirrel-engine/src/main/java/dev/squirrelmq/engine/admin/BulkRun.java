package dev.squirrelmq.engine.admin;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Selection;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.audit.AuditTally;
import dev.squirrelmq.engine.audit.AuditTrail;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.catalog.TopicTrie;
import dev.squirrelmq.engine.rules.Millis;
import dev.squirrelmq.engine.rules.Transitions;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.Ids;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works a selection off in chunks, up to what existed at its start. Each chunk is found without a
 * lock and changed in a short transaction, so other traffic goes on in between.
 */
final class BulkRun {
  private static final int CHUNK = 500;

  private final CallerScope scope;
  private final SubscriptionRow subscription;
  private final Selection selection;
  private final BulkAction action;
  private final @Nullable TopicTrie<String> topic;
  private final long from;
  private final long to;
  private final long asOf;
  private final boolean seesUnscreened;
  private @Nullable AuditTally tally;

  /** How many more the action may be applied to. */
  private long allowed;

  BulkRun(CallerScope scope, SubscriptionRow subscription, Selection selection, BulkAction action) {
    this.scope = scope;
    this.subscription = subscription;
    this.selection = selection;
    this.action = action;
    this.topic = selection.topic() == null ? null : TopicTrie.of(List.of(selection.topic()));
    this.from = selection.from() == null ? 0 : Millis.of(selection.from());
    this.to = selection.to() == null ? Long.MAX_VALUE : Millis.of(selection.to());
    this.asOf = selection.asOf() == null ? Long.MAX_VALUE : Millis.of(selection.asOf());
    this.allowed = selection.atMost() == null ? Long.MAX_VALUE : selection.atMost();
    this.seesUnscreened = !scope.access().hasFilter();
    String name = action.name();
    this.tally =
        name == null
            ? null
            : new AuditTally(
                AuditEntry.Kind.SUBSCRIPTION,
                subscription.name(),
                name,
                details(selection, action));
  }

  /** Applies the action, unless this is a dry run, and counts what it applies to. */
  long count() {
    BulkGuard guard = new BulkGuard(scope, subscription, selection, action);
    if (selection.dryRun()) {
      return guard.check(workThrough());
    }
    if (guard.needsCount()) {
      new BulkRun(scope, subscription, selection.asDryRun(), action).count();
    }
    long count = workThrough();
    change(
        1,
        (tx, access) -> {
          action.conclude(tx.changes(subscription.id()));
          return 0;
        });
    return count;
  }

  /** One of the {@code ids} of a request. */
  static long messageId(String id) {
    return Ids.parse(id).orElseThrow(() -> Rules.broken("ids", id, "is not a message id"));
  }

  private long workThrough() {
    return selection.ids() == null ? byConditions() : byIds(selection.ids());
  }

  private long byIds(List<String> given) {
    List<Long> ids =
        given.stream()
            .map(BulkRun::messageId)
            .distinct()
            .sorted(action.newestFirst() ? Comparator.reverseOrder() : Comparator.naturalOrder())
            .toList();
    long count = 0;
    for (int start = 0; start < ids.size(); start += CHUNK) {
      count += work(ids.subList(start, Math.min(ids.size(), start + CHUNK)));
    }
    return count;
  }

  private long byConditions() {
    AppState app =
        scope
            .read(tables -> tables.apps().state(scope.caller().app()))
            .orElseThrow(() -> Catalog.noSuchApp(scope.caller().app()));
    IdRange range = Ids.publishedBetween(app, from, to, CHUNK, action.newestFirst());
    long count = 0;
    while (true) {
      IdRange rest = range;
      List<Long> ids = scope.read(tables -> action.candidates(tables, subscription, rest));
      count += work(ids);
      if (ids.size() < CHUNK) {
        return count;
      }
      range = range.past(ids.get(CHUNK - 1));
    }
  }

  private long work(List<Long> ids) {
    boolean byMessage = topic != null || selection.from() != null || selection.to() != null;
    boolean readFirst = selection.dryRun() || byMessage || action.needsMessages();
    if (!readFirst) {
      return apply(ids);
    }
    Map<Long, BulkAction.Case> cases = scope.read(tables -> cases(tables, ids, byMessage));
    action.narrow(scope, cases);
    if (selection.dryRun()) {
      return cases.size();
    }
    long count = 0;
    long bytes = 0;
    List<Long> part = new ArrayList<>();
    for (Map.Entry<Long, BulkAction.Case> chosen : cases.entrySet()) {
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
    if (chosen.isEmpty() || allowed == 0) {
      return 0;
    }
    long most = allowed;
    int applied =
        change(
            chosen.size(),
            (tx, access) -> {
              Transitions transitions = new Transitions(tx, access.again(subscription));
              Collection<BulkAction.Case> cases =
                  tx.flushAndQuery(tables -> cases(tables, chosen, false)).values().stream()
                      .limit(most)
                      .toList();
              for (BulkAction.Case delivery : cases) {
                tx.pending().found(Stream.ofNullable(delivery.pending()).toList());
                tx.finished().found(Stream.ofNullable(delivery.finished()).toList());
                action.apply(transitions, delivery);
              }
              action.afterChunk(tx, cases);
              return cases.size();
            });
    allowed -= applied;
    return applied;
  }

  /** Makes a change that returns its number of deliveries, and adds that to the audit trail. */
  private int change(int rows, BiFunction<AppTransaction, Access, Integer> change) {
    AuditTally before = tally;
    if (before == null) {
      return scope.change(subscription.appId(), rows, change);
    }
    tally =
        scope.change(
            subscription.appId(),
            rows,
            (tx, access) -> before.plus(AuditTrail.of(tx, access), change.apply(tx, access)));
    return (int) (tally.count() - before.count());
  }

  private static Map<String, Object> details(Selection selection, BulkAction action) {
    Map<String, Object> details = new LinkedHashMap<>(action.options());
    details.compute("all", (field, absent) -> selection.all() ? true : null);
    details.compute("ids", (field, absent) -> selection.ids());
    details.compute("from", (field, absent) -> selection.from());
    details.compute("to", (field, absent) -> selection.to());
    details.compute("topic", (field, absent) -> selection.topic());
    details.compute("asOf", (field, absent) -> selection.asOf());
    // An error or a reply may quote a body or a secret.
    details.compute(
        "error", (field, absent) -> selection.error() == null ? null : TargetSettings.MASK);
    details.compute(
        "response", (field, absent) -> selection.response() == null ? null : TargetSettings.MASK);
    return details;
  }

  /** Those of the messages that are selected and that the action applies to, in the given order. */
  private Map<Long, BulkAction.Case> cases(Tables tables, List<Long> ids, boolean byMessage) {
    Deliveries deliveries = Deliveries.read(tables, subscription.id(), ids);
    Map<Long, StoredMessage> messages =
        byMessage || action.needsMessages() ? tables.messages().byId(ids) : Map.of();
    Map<Long, String> responses =
        selection.response() == null ? Map.of() : deliveries.lastResponses(tables);
    Map<Long, BulkAction.Case> cases = new LinkedHashMap<>();
    for (long id : ids) {
      BulkAction.Case delivery =
          new BulkAction.Case(
              deliveries.pending().get(id), deliveries.finished().get(id), messages.get(id));
      if (action.appliesTo(delivery)
          && (seesUnscreened || delivery.pending() == null || !delivery.pending().isUnscreened())
          && delivery.since() <= asOf
          && (!byMessage || selects(delivery.message()))
          && (selection.response() == null
              || selection.response().equals(responses.getOrDefault(id, "")))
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
