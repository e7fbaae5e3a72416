package dev.squirrelmq.spring.transaction;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.ForwardingSquirrel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Holds a publish in memory until its transaction commits. It serves the transactions that the
 * outbox cannot write in: read-only ones, and those on something other than its data source.
 */
public final class HeldUntilCommit extends ForwardingSquirrel {
  private final Squirrel next;

  public HeldUntilCommit(Squirrel next) {
    super(next);
    this.next = next;
  }

  @Override
  public CompletableFuture<List<Published>> publishAllAsync(List<Envelope> envelopes) {
    if (!OnCommit.isInTransaction()) {
      return next.publishAllAsync(envelopes);
    }
    List<Envelope> keyed = envelopes.stream().map(HeldUntilCommit::withKey).toList();
    OnCommit.run(() -> next.publishAll(keyed));
    return CompletableFuture.completedFuture(keyed.stream().map(HeldUntilCommit::promise).toList());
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
}
