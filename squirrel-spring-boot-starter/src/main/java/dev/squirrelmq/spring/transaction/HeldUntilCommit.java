package dev.squirrelmq.spring.transaction;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.ForwardingMessages;
import dev.squirrelmq.client.ForwardingSquirrel;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.spring.setup.SquirrelProperties;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * For an application without an outbox: sends a publish when its transaction commits. Unless the
 * outbox was turned off on purpose, that transaction must be read-only, also for a cancel or a
 * reschedule.
 */
public final class HeldUntilCommit extends ForwardingSquirrel {
  private final Squirrel next;
  private final boolean outboxWanted;
  private final OtherTransactions transactions;

  public HeldUntilCommit(
      Squirrel next, SquirrelProperties.Outbox settings, OtherTransactions transactions) {
    super(next);
    this.next = next;
    this.outboxWanted = settings.enabled();
    this.transactions = transactions;
  }

  @Override
  public CompletableFuture<List<Published>> publishAllAsync(List<Envelope> envelopes) {
    if (!mustWait()) {
      return next.publishAllAsync(envelopes);
    }
    List<Envelope> keyed = envelopes.stream().map(HeldUntilCommit::withKey).toList();
    OnCommit.run(() -> next.publishAll(keyed).forEach(HeldUntilCommit::requireEffect));
    return CompletableFuture.completedFuture(keyed.stream().map(HeldUntilCommit::promise).toList());
  }

  @Override
  public Messages messages() {
    return outboxWanted ? new GuardedMessages(next.messages()) : next.messages();
  }

  private boolean mustWait() {
    refuseIfUnsafe();
    return !SquirrelContext.isOutsideTransactions() && OnCommit.isInTransaction();
  }

  private void refuseIfUnsafe() {
    if (SquirrelContext.isOutsideTransactions()) {
      return;
    }
    transactions.refuseIfReactive();
    if (!transactions.hasEnded() && transactions.isOpenWithoutCallbacks()) {
      throw OtherTransactions.refusal("its transaction, whose manager does not report the commit");
    }
    if (OnCommit.isInTransaction() && outboxWanted) {
      CommitVeto.unlessHarmless("its transaction, as there is no DataSource for an outbox");
    }
  }

  /** The caller has been told that the message will go, so it must hear if that is not so. */
  private static void requireEffect(Published answer) {
    if (answer.state() == MessageState.CANCELLED) {
      throw new IllegalStateException(
          "The transaction has committed, but its publish had no effect: the idempotency key belongs"
              + " to the cancelled message "
              + answer.id());
    }
  }

  private static Envelope withKey(Envelope envelope) {
    return envelope.idempotencyKey() != null
        ? envelope
        : envelope.toBuilder().idempotencyKey(UUID.randomUUID().toString()).build();
  }

  private static Published promise(Envelope envelope) {
    Instant due =
        requireNonNullElse(
            envelope.deliverAt(),
            Instant.now().plus(requireNonNullElse(envelope.delay(), Duration.ZERO)));
    MessageState state = due.isAfter(Instant.now()) ? MessageState.SCHEDULED : MessageState.ROUTED;
    return new Published(MessageRef.KEY_PREFIX + envelope.idempotencyKey(), state, due, 0, false);
  }

  /** These calls act at once, so a rollback could not undo them. */
  private final class GuardedMessages extends ForwardingMessages {
    GuardedMessages(Messages direct) {
      super(direct);
    }

    @Override
    public Trace cancel(MessageRef message) {
      refuseIfUnsafe();
      return super.cancel(message);
    }

    @Override
    public Trace reschedule(MessageRef message, Due due) {
      refuseIfUnsafe();
      return super.reschedule(message, due);
    }
  }
}
