package dev.squirrelmq.client.outbox;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Published;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.ForwardingMessages;
import dev.squirrelmq.client.ForwardingSquirrel;
import dev.squirrelmq.client.internal.IdempotencyKeys;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Diverts publishes, cancels and reschedules into the outbox's table. */
final class TransactionalSquirrel extends ForwardingSquirrel {
  private final Relays relays;
  private final Transactions transactions;
  private final InstantSource clock;

  TransactionalSquirrel(
      Squirrel direct, Relays relays, Transactions transactions, InstantSource clock) {
    super(direct);
    this.relays = relays;
    this.transactions = transactions;
    this.clock = clock;
  }

  @Override
  public CompletableFuture<List<Published>> publishAllAsync(List<Envelope> envelopes) {
    return Futures.of(
        () -> {
          Set<String> keys =
              envelopes.stream()
                  .map(Envelope::orderKey)
                  .filter(Objects::nonNull)
                  .collect(Collectors.toSet());
          Consumer<List<OutboxEntry>> writer =
              writer(keys.isEmpty() ? null : (table, held) -> table.hasOrderKey(held, keys));
          return writer == null
              ? super.publishAllAsync(envelopes)
              : CompletableFuture.completedFuture(publishLater(writer, envelopes));
        });
  }

  @Override
  public Messages messages() {
    return new DivertedMessages(super.messages());
  }

  /**
   * The writer of the call's rows; null if the call may go straight to Squirrel.
   *
   * @param earlier finds the rows that the call must not overtake
   */
  private @Nullable Consumer<List<OutboxEntry>> writer(Relays.@Nullable RowTest earlier) {
    Scope scope = transactions.scope();
    if (scope instanceof Transaction transaction) {
      return entries -> Outbox.unchecked(() -> relays.add(transaction, entries));
    }
    if (scope instanceof Scope.Deferred deferred) {
      return entries ->
          deferred.onCommit(
              outside ->
                  Outbox.unchecked(
                      () -> relays.addAlone(relays.holding(outside, earlier), outside, entries)));
    }
    Scope.Outside outside = (Scope.Outside) scope;
    Relay behind =
        Outbox.unchecked(() -> Optional.ofNullable(relays.holding(outside, earlier))).orElse(null);
    return behind == null
        ? null
        : entries -> Outbox.unchecked(() -> relays.addAlone(behind, outside, entries));
  }

  private List<Published> publishLater(
      Consumer<List<OutboxEntry>> writer, List<Envelope> envelopes) {
    Instant now = clock.instant();
    List<OutboxEntry> entries = new ArrayList<>();
    List<Published> answers = new ArrayList<>();
    for (Envelope given : envelopes) {
      String key = Objects.requireNonNullElseGet(given.idempotencyKey(), IdempotencyKeys::next);
      // A message without a delay gets no due time. If the node's clock is behind this one, a due
      // time of "now" would delay it.
      Duration delay = given.delay();
      Instant due = delay == null || delay.isZero() ? given.deliverAt() : now.plus(delay);
      Envelope fixed = given.toBuilder().idempotencyKey(key).delay(null).deliverAt(due).build();
      String id = MessageRef.KEY_PREFIX + key;
      entries.add(new OutboxEntry(OutboxAction.PUBLISH, id, given.orderKey(), fixed));
      answers.add(
          due != null && due.isAfter(now)
              ? new Published(id, MessageState.SCHEDULED, due, 0, false)
              : new Published(id, MessageState.ROUTED, now, 0, false));
    }
    writer.accept(entries);
    return answers;
  }

  private final class DivertedMessages extends ForwardingMessages {
    DivertedMessages(Messages direct) {
      super(direct);
    }

    @Override
    public Trace cancel(MessageRef message) {
      return divert(OutboxAction.CANCEL, message, null)
          ? promise(message, MessageState.CANCELLED, clock.instant())
          : super.cancel(message);
    }

    @Override
    public Trace reschedule(MessageRef message, Due due) {
      if (due.ifDeliverAt() != null) {
        throw new SquirrelException.Invalid(
            "ifDeliverAt cannot be checked through the outbox; use the client itself");
      }
      Instant at =
          due.delay() == null ? requireNonNull(due.deliverAt()) : clock.instant().plus(due.delay());
      return divert(OutboxAction.RESCHEDULE, message, at)
          ? promise(message, MessageState.SCHEDULED, at)
          : super.reschedule(message, due);
    }

    private boolean divert(OutboxAction action, MessageRef message, @Nullable Instant deliverAt) {
      String id = message.id();
      int start = id.startsWith(MessageRef.KEY_PREFIX) ? MessageRef.KEY_PREFIX.length() : 0;
      Rules.label("id", id.substring(start));
      if (message.publisher() != null) {
        Rules.name("publisher", message.publisher());
      }
      // Another key's message must not be taken for this key's under the same idempotency key.
      String subject = message.publisher() == null ? id : message.publisher() + "/" + id;
      Consumer<List<OutboxEntry>> writer = writer((table, held) -> table.hasMessage(held, subject));
      if (writer != null) {
        writer.accept(
            List.of(
                new OutboxEntry(action, subject, null, new ScheduleChange(message, deliverAt))));
      }
      return writer != null;
    }

    private Trace promise(MessageRef message, MessageState state, Instant at) {
      return new Trace(
          message.id(),
          "",
          state,
          clock.instant(),
          "",
          at,
          "",
          0,
          null,
          null,
          null,
          Map.of(),
          List.of(),
          false,
          null,
          null);
    }
  }
}
