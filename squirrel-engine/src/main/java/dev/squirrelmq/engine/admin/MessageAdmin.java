package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.squirrelmq.Body;
import dev.squirrelmq.Erasure;
import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.expression.Verdict;
import dev.squirrelmq.engine.rules.Millis;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.Ids;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a caller may see.
 *
 * @param erasureBarrier waits until no other node can send an erased message of an app
 */
public record MessageAdmin(CallerScope scope, LongConsumer erasureBarrier) implements Messages {
  @Override
  public Trace trace(MessageRef ref) {
    Access access = scope.access();
    return scope.read(
        tables -> {
          StoredMessage message = find(tables, access, ref);
          Traces traces = visible(tables, access, message, ref);
          StoredMessage shown = view(tables, access).head(message);
          if (shown == null) {
            throw notFound(ref);
          }
          return traces.trace(shown);
        });
  }

  @Override
  public Body body(MessageRef ref) {
    Access access = scope.access();
    Verdict verdict = applyKey(access, load(access, ref), ref);
    if (verdict instanceof Verdict.Failed failed) {
      throw new SquirrelException.Invalid(422, "transform-failed", failed.error());
    }
    return ((Verdict.Passed) verdict).message().body();
  }

  @Override
  public Page<Trace> list(MessageQuery query, Paging paging) {
    return SealedCursors.page(
        scope, scope.access(), paging, opened -> new MessageSearch(scope, query, opened).page());
  }

  @Override
  public long erase(Erasure erasure) {
    return new ErasureRun(scope, erasure, erasureBarrier).count();
  }

  @Override
  public Page<Trace> listByDueTime(MessageQuery query, Paging paging) {
    Access access = scope.access();
    return scope.read(tables -> new DueList(tables, access, scope.evaluator(), query).page(paging));
  }

  /** A message that the caller may see, but not yet as its key's transform leaves it. */
  WholeMessage untransformed(Access access, MessageRef ref) {
    WholeMessage message = load(access, ref);
    applyKey(access, message, ref);
    return message;
  }

  private WholeMessage load(Access access, MessageRef ref) {
    access.requireBodies("read a message's body");
    return scope.read(
        tables -> {
          StoredMessage message = find(tables, access, ref);
          visible(tables, access, message, ref);
          if (message.erased()) {
            throw view(tables, access).shows(message)
                ? new SquirrelException.Invalid(410, "erased", "the message has been erased")
                : notFound(ref);
          }
          return requireNonNull(tables.messages().load(List.of(message.id())).get(message.id()));
        });
  }

  private Verdict applyKey(Access access, WholeMessage message, MessageRef ref) {
    Verdict verdict = scope.evaluator().applyKey(Pipeline.ofCaller(access), message);
    if (verdict.hides()) {
      throw notFound(ref);
    }
    return verdict;
  }

  private KeyView view(Tables tables, Access access) {
    return new KeyView(tables, access, scope.evaluator());
  }

  @Override
  public Trace cancel(MessageRef ref) {
    return move(
        ref,
        (tx, message) -> {
          if (message.state() == MessageState.ROUTED) {
            throw new SquirrelException.Conflict(
                "already-routed", "the message has been routed, so it cannot be cancelled");
          }
          if (message.state() != MessageState.CANCELLED) {
            setState(tx, message, MessageState.CANCELLED, message.deliverAt());
            tx.flushAndUpdate(
                tables -> tables.messages().setCancelledBy(message.id(), scope.caller().name()));
            tx.countScheduled(message.state() == MessageState.SCHEDULED ? -1 : 0);
          }
        });
  }

  @Override
  public Trace reschedule(MessageRef ref, Due due) {
    return move(
        ref,
        (tx, message) -> {
          long dueAt = Millis.dueAt(due.delay(), due.deliverAt(), tx.now());
          if (message.state() != MessageState.SCHEDULED) {
            throw new SquirrelException.Conflict(
                "not-scheduled",
                "the message is "
                    + message.state().name().toLowerCase(Locale.ROOT)
                    + ", and only a scheduled one can be moved");
          }
          Instant expected = due.ifDeliverAt();
          if (expected != null && Millis.of(expected) != message.deliverAt()) {
            throw new SquirrelException.Outdated(
                "outdated",
                "the message has been moved, and is now due at "
                    + Instant.ofEpochMilli(message.deliverAt()));
          }
          setState(tx, message, MessageState.SCHEDULED, dueAt);
          tx.scheduleNoLaterThan(dueAt);
        });
  }

  /** A key's expressions must not run on the writer, so they are applied before and after. */
  private Trace move(MessageRef ref, BiConsumer<AppTransaction, StoredMessage> change) {
    if (Pipeline.ofCaller(scope.access()).isEmpty()) {
      return moveUnderLock(ref, change);
    }
    MessageRef seen = new MessageRef(trace(ref).id(), null);
    moveUnderLock(seen, change);
    return trace(seen);
  }

  /** The app's lock settles the race with falling due. */
  private Trace moveUnderLock(MessageRef ref, BiConsumer<AppTransaction, StoredMessage> change) {
    return scope.change(
        (tx, access) -> {
          StoredMessage message = tx.flushAndQuery(tables -> find(tables, access, ref));
          Traces traces = tx.flushAndQuery(tables -> visible(tables, access, message, ref));
          access.requireControl(message);
          change.accept(tx, message);
          return tx.flushAndQuery(
              tables -> traces.trace(tables.messages().find(List.of(message.id())).get(0)));
        });
  }

  private static void setState(
      AppTransaction tx, StoredMessage message, MessageState state, long deliverAt) {
    MessageTable.Move move = new MessageTable.Move(message.id(), state, deliverAt);
    tx.flushAndUpdate(tables -> tables.messages().move(message.appId(), List.of(move), tx.now()));
  }

  private static Traces visible(
      Tables tables, Access access, StoredMessage message, MessageRef ref) {
    Traces traces = new Traces(tables, access, List.of(message.id()));
    if (!traces.shows(message)) {
      throw notFound(ref);
    }
    return traces;
  }

  private static StoredMessage find(Tables tables, Access access, MessageRef ref) {
    List<StoredMessage> found =
        ref.id().startsWith(MessageRef.KEY_PREFIX)
            ? byKey(
                tables, access, ref.id().substring(MessageRef.KEY_PREFIX.length()), ref.publisher())
            : tables.messages().find(Ids.parse(ref.id()).stream().boxed().toList());
    return found.stream().findFirst().orElseThrow(() -> notFound(ref));
  }

  private static List<StoredMessage> byKey(
      Tables tables, Access access, String key, @Nullable String publisher) {
    Rules.label("idempotencyKey", key);
    if (publisher != null && !publisher.equals(access.caller().name())) {
      access.requireOwnerOrViewer("name another publisher");
      // The name on a message outlasts its key, and may have been used again since.
      return ofAnyPublisher(tables, access, key)
          .filter(message -> message.publisher().equals(publisher))
          .max(Comparator.comparingLong(StoredMessage::id))
          .stream()
          .toList();
    }
    List<StoredMessage> own =
        tables
            .messages()
            .findByKey(
                List.of(
                    new MessageTable.IdempotencyKey(
                        access.app().id(), access.caller().keyId(), key)));
    return own.isEmpty() && publisher == null && !access.isClient()
        ? ofAnotherOwner(tables, access, key)
        : own;
  }

  /** Client keys are left out, so that a partner's choice of keys cannot misdirect a cancel. */
  private static List<StoredMessage> ofAnotherOwner(Tables tables, Access access, String key) {
    List<StoredMessage> found =
        ofAnyPublisher(tables, access, key).filter(message -> !message.fromClient()).toList();
    if (found.size() > 1) {
      throw new SquirrelException.Conflict(
          "ambiguous-key",
          "several publishers have used the idempotency key "
              + Rules.quote(key)
              + "; name one as the publisher: "
              + found.stream().map(StoredMessage::publisher).sorted().collect(joining(", ")));
    }
    return found;
  }

  private static Stream<StoredMessage> ofAnyPublisher(Tables tables, Access access, String key) {
    MessageTable.Lookup lookup = new MessageTable.Lookup(MessageTable.Field.IDEMPOTENCY_KEY, key);
    IdRange newest = new IdRange(0, Long.MAX_VALUE, Limits.PAGE, true);
    return tables
        .messages()
        .find(tables.messages().ids(access.app().id(), lookup, newest))
        .stream();
  }

  private static SquirrelException notFound(MessageRef ref) {
    return new SquirrelException.NotFound(
        "message-not-found",
        "there is no message " + Rules.quote(ref.id()) + " that this token may see");
  }
}
