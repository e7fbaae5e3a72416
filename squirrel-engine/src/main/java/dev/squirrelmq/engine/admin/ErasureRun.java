package dev.squirrelmq.engine.admin;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.Erasure;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.audit.AuditTally;
import dev.squirrelmq.engine.audit.AuditTrail;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.rules.Erasing;
import dev.squirrelmq.engine.rules.Millis;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.Ids;
import dev.squirrelmq.engine.tx.WriteJob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Erases a selection in short transactions, so that other traffic goes on in between. It keeps no
 * state that a repeat could not find again, so repeating a call that broke off finishes it.
 */
final class ErasureRun {
  private static final int READ_AT_ONCE = 500;
  private static final int PASSED_AT_ONCE = 5000;

  // The bounds of one transaction.
  private static final int STEP_MESSAGES = 100;
  private static final long STEP_BYTES = 2 * 1024 * 1024;

  private final CallerScope scope;
  private final Access access;
  private final Erasure erasure;
  private final LongConsumer barrier;
  private AuditTally tally;

  ErasureRun(CallerScope scope, Erasure erasure, LongConsumer barrier) {
    this.scope = scope;
    this.access = scope.access().requireOwner("erase messages");
    this.erasure = erasure;
    this.barrier = barrier;
    this.tally = new AuditTally(AuditEntry.Kind.MESSAGE, "*", "erase", details(erasure));
  }

  /** Erases, unless this is a dry run, and counts the selected messages. */
  long count() {
    if (erasure.dryRun()) {
      return countSelected();
    }
    long count = eraseSelected(erasure.atMost() == null ? Long.MAX_VALUE : countSelected());
    barrier.accept(access.app().id());
    try {
      scope.store().wipeFiles();
    } catch (StoreException e) {
      throw e.refusal();
    }
    return count;
  }

  private long countSelected() {
    MessageScan scan = scope.read(this::begin);
    long count = 0;
    while (!scan.hasEnded()) {
      count += next(scan).count();
    }
    Long atMost = erasure.atMost();
    if (atMost != null && count > atMost) {
      throw new SquirrelException.Conflict(
          "count-exceeded",
          "the selection now has "
              + count
              + ", more than atMost "
              + atMost
              + "; nothing was changed");
    }
    return count;
  }

  /** Newest go first, so that freeing an order key lets no later message of the selection out. */
  private long eraseSelected(long most) {
    MessageScan scan = scope.read(this::begin);
    while (!scan.hasEnded()) {
      erase(next(scan).limit(most - tally.count()).toList(), true);
    }
    if (tally.count() == 0) {
      step(List.of(), 1, true);
    }
    long count = tally.count();
    scope.audit("erased messages", Long.toString(count));
    if (scan.examined() > 0) {
      eraseDerived(scan.position());
    }
    return count;
  }

  private Stream<StoredMessage> next(MessageScan scan) {
    long asOf = erasure.asOf() == null ? Long.MAX_VALUE : Millis.of(erasure.asOf());
    return scope.read(scan::step).stream()
        .filter(message -> !message.erased() && message.publishedAt() <= asOf);
  }

  private MessageScan begin(Tables tables) {
    MessageQuery query =
        new MessageQuery(
            erasure.topic(),
            null,
            erasure.tenant(),
            null,
            erasure.orderKey(),
            erasure.from(),
            erasure.to(),
            erasure.contains(),
            null);
    MessageIndex index =
        erasure.ids() == null
            ? MessageIndex.choose(tables, access, query)
            : MessageIndex.of(erasure.ids().stream().map(BulkRun::messageId).toList());
    return new MessageScan(tables, access, scope.evaluator(), query, index, READ_AT_ONCE);
  }

  /**
   * Erases the dead-letter copies of erased messages, and the events that quote them. No index
   * leads to those, but each is newer than its original.
   */
  private void eraseDerived(long oldestId) {
    long after = oldestId;
    boolean more = true;
    while (more) {
      IdRange range = new IdRange(after, Long.MAX_VALUE, PASSED_AT_ONCE, false);
      List<Long> ids =
          scope.read(
              tables -> tables.messages().ids(access.app().id(), MessageTable.Lookup.ALL, range));
      if (ids.isEmpty()) {
        return;
      }
      IdRange window = new IdRange(after, ids.get(ids.size() - 1) + 1, READ_AT_ONCE, false);
      List<Long> derived =
          scope.read(tables -> tables.messages().derivedIds(access.app().id(), window));
      List<StoredMessage> found = scope.read(tables -> withErasedOriginals(tables, derived));
      erase(found, false);
      boolean cut = derived.size() == READ_AT_ONCE;
      after = cut ? derived.get(READ_AT_ONCE - 1) : ids.get(ids.size() - 1);
      // A copy may have died just before its erasure, and so have caused one more event.
      more = cut || ids.size() == PASSED_AT_ONCE || !found.isEmpty();
    }
  }

  /** The ids are in ascending order, so a copy comes before an event that quotes the copy. */
  private static List<StoredMessage> withErasedOriginals(Tables tables, List<Long> derivedIds) {
    Map<Long, StoredMessage> derived = tables.messages().byId(derivedIds);
    Set<Long> erased =
        tables
            .messages()
            .find(derived.values().stream().map(ErasureRun::originalId).distinct().toList())
            .stream()
            .filter(StoredMessage::erased)
            .map(StoredMessage::id)
            .collect(Collectors.toCollection(HashSet::new));
    List<StoredMessage> found = new ArrayList<>();
    for (long id : derivedIds) {
      StoredMessage message = derived.get(id);
      if (message != null && erased.contains(originalId(message))) {
        erased.add(id);
        found.add(message);
      }
    }
    return found;
  }

  /** 0 if the message names none, or is erased itself. */
  private static long originalId(StoredMessage derived) {
    return Ids.parse(derived.headers().getOrDefault(StoredMessage.DEAD_ID, "")).orElse(0);
  }

  private void erase(List<StoredMessage> messages, boolean counted) {
    Deque<StoredMessage> rest = new ArrayDeque<>(messages);
    while (!rest.isEmpty()) {
      List<Long> ids = new ArrayList<>();
      long cost = 0;
      while (!rest.isEmpty() && ids.size() < STEP_MESSAGES && cost < STEP_BYTES) {
        StoredMessage message = rest.remove();
        ids.add(message.id());
        cost +=
            message.weight()
                + WriteJob.ROW * (1 + access.app().router().match(message.topic()).size());
      }
      step(ids, (int) (cost / WriteJob.ROW), counted);
    }
  }

  /** One transaction, which also writes the audit trail's entry or raises its count. */
  private void step(List<Long> ids, int rows, boolean counted) {
    AuditTally before = tally;
    tally =
        scope.change(
            access.app().id(),
            rows,
            (tx, present) -> {
              present.requireOwner("erase messages");
              int erased = new Erasing(tx).erase(ids);
              return before.plus(AuditTrail.of(tx, present), counted ? erased : 0);
            });
  }

  /** The audit trail outlasts the messages, so it must not keep the text that is being erased. */
  private static Map<String, Object> details(Erasure erasure) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.compute("ids", (field, absent) -> erasure.ids());
    details.compute("tenant", (field, absent) -> erasure.tenant());
    details.compute("orderKey", (field, absent) -> erasure.orderKey());
    details.compute(
        "contains", (field, absent) -> erasure.contains() == null ? null : TargetSettings.MASK);
    details.compute("topic", (field, absent) -> erasure.topic());
    details.compute("from", (field, absent) -> erasure.from());
    details.compute("to", (field, absent) -> erasure.to());
    return details;
  }
}
