package dev.squirrelmq.engine.settle;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.access.Receipts;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.commit.Work;
import dev.squirrelmq.engine.store.Attempt;
import dev.squirrelmq.engine.store.Finished;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.SubscriptionRow;
import dev.squirrelmq.engine.transport.Outcome;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Applies one verdict to turns of deliveries, and answers with those for which it came too late.
 * Applying it again changes nothing more, so it can be repeated when a commit's fate is unknown.
 *
 * @param handedOut the rows as this node handed them out, as far as it still knows them
 */
public record Settle(
    List<Receipts.Claim> claims, Verdict verdict, List<Pending> handedOut, boolean isPatient)
    implements Work<Set<Receipts.Claim>> {
  /** What a consumer says of its receipts. */
  public Settle(List<Receipts.Claim> claims, Verdict verdict) {
    this(claims, verdict, List.of(), false);
  }

  /** The outcome of a delivery that this node has sent. */
  public Settle(Pending sent, Verdict.Sent verdict, boolean isPatient) {
    this(
        List.of(new Receipts.Claim(sent.key(), sent.tries().turn())),
        verdict,
        List.of(sent),
        isPatient);
  }

  @Override
  public void prepare(Ledger ledger) {
    if (isSuccess()) {
      handedOut.forEach(ledger.handOuts()::expectOutcome);
    }
    for (Receipts.Claim claim : claims) {
      ledger.pending().expect(claim.key());
      ledger.finished().expect(claim.key());
    }
  }

  @Override
  public long cost() {
    return claims.size() * ROW;
  }

  @Override
  public Set<Receipts.Claim> run(Ledger ledger) {
    Set<Receipts.Claim> stale = new HashSet<>();
    for (Receipts.Claim claim : claims) {
      if (!apply(ledger, claim)) {
        stale.add(claim);
      }
    }
    return stale;
  }

  private boolean apply(Ledger ledger, Receipts.Claim claim) {
    SubscriptionRow subscription = ledger.app().subscription(claim.key().subscriptionId());
    if (subscription == null) {
      return false;
    }
    Transitions transitions = new Transitions(ledger, subscription);
    Pending pending = ledger.pending().get(claim.key());
    if (pending != null) {
      return applyToPending(transitions, pending, claim.turn());
    }
    Finished finished = ledger.finished().get(claim.key());
    return finished != null && applyToFinished(transitions, finished, claim.turn());
  }

  private boolean isSuccess() {
    return verdict instanceof Verdict.Acked
        || (verdict instanceof Verdict.Sent sent && sent.outcome() instanceof Outcome.Delivered);
  }

  private boolean applyToPending(Transitions transitions, Pending delivery, int turn) {
    Ledger ledger = transitions.ledger();
    long now = ledger.now();
    boolean leaseOver = delivery.stage() == Pending.Stage.LEASED && delivery.until() <= now;
    // A late success is still a success; anything else must be about the present turn.
    if (isSuccess()
        ? turn < delivery.tries().firstTurn()
        : turn != delivery.tries().turn() || leaseOver) {
      return false;
    }
    if (verdict instanceof Verdict.Sent sent) {
      applyOutcome(transitions, delivery, sent);
    } else if (verdict instanceof Verdict.Acked acked) {
      Attempt attempt =
          Verdict.Timing.since(delivery, now)
              .success(delivery.key(), delivery.tries().turn(), null, acked.skipped());
      transitions.succeed(delivery, DeliveryState.DELIVERED, attempt);
    } else if (verdict instanceof Verdict.Nacked nacked) {
      transitions.fail(
          delivery, Verdict.Timing.since(delivery, now), nacked.failure(), nacked.delay());
    } else if (verdict instanceof Verdict.Released) {
      ledger.setPending(delivery.asReleased());
    } else if (verdict instanceof Verdict.Extended extended
        && delivery.stage() == Pending.Stage.LEASED) {
      ledger.setPending(
          delivery.asHandedOut(
              Pending.Stage.LEASED, delivery.startedAt(), now + extended.lease().toMillis()));
    }
    return true;
  }

  private static void applyOutcome(Transitions transitions, Pending delivery, Verdict.Sent sent) {
    int turn = delivery.tries().turn();
    if (sent.outcome() instanceof Outcome.Delivered delivered) {
      transitions.succeed(
          delivery,
          DeliveryState.DELIVERED,
          sent.timing().success(delivery.key(), turn, delivered.status(), delivered.skipped()));
    } else if (sent.outcome() instanceof Outcome.Failed failure) {
      transitions.fail(delivery, sent.timing(), failure, null);
    } else if (transitions.subscription().settings().target() instanceof TargetSettings.Amqp amqp
        && amqp.receipts()) {
      transitions
          .ledger()
          .setPending(
              delivery.asHandedOut(Pending.Stage.AWAITING_RECEIPT, sent.timing().startedAt(), 0));
    } else {
      transitions.succeed(
          delivery,
          DeliveryState.HANDED_OFF,
          sent.timing().success(delivery.key(), turn, null, false));
    }
  }

  private boolean applyToFinished(Transitions transitions, Finished delivery, int turn) {
    DeliveryState state = delivery.state();
    boolean sameRound = turn >= delivery.tries().firstTurn();
    boolean sameTurn = turn == delivery.tries().turn();
    if (isSuccess() && sameRound && state == DeliveryState.DELIVERED) {
      return true;
    }
    boolean lateSuccess =
        isSuccess()
            && sameRound
            && (state == DeliveryState.DEAD || state == DeliveryState.HANDED_OFF);
    boolean returned =
        verdict instanceof Verdict.Nacked && sameTurn && state == DeliveryState.HANDED_OFF;
    if (lateSuccess || returned) {
      return applyToPending(transitions, transitions.undo(delivery), turn);
    }
    // Given up while it was in flight: the trace still shows what the receiver said.
    if (sameTurn && delivery.success() == null && verdict instanceof Verdict.Sent sent) {
      transitions
          .ledger()
          .addAttempt(
              sent.outcome() instanceof Outcome.Failed failure
                  ? sent.timing().failure(delivery.key(), turn, failure)
                  : sent.timing()
                      .success(
                          delivery.key(),
                          turn,
                          null,
                          sent.outcome() instanceof Outcome.Delivered delivered
                              && delivered.skipped()));
    }
    return false;
  }
}
