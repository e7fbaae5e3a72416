package dev.squirrelmq.engine.pull;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.Limits;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.access.Access;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.commit.Work;
import dev.squirrelmq.engine.publish.Bucket;
import dev.squirrelmq.engine.settle.Transitions;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.store.SubscriptionRow;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Leases due deliveries to the consumers that wait, first come first served. */
record Lease(long subscriptionId, List<Waiter> waiters) {
  /** For all waiters together. */
  private static final int MOST = 4 * Limits.BATCH;

  /** A push can end without a commit, which would have woken the consumers. */
  private static final long PUSH_RECHECK_MILLIS = 100;

  long cost() {
    return Work.ROW * wanted(waiters) / 4;
  }

  Result run(Ledger ledger) {
    SubscriptionRow subscription = ledger.app().subscription(subscriptionId);
    Map<Waiter, SquirrelException> refusals = new HashMap<>();
    List<Waiter> allowed = new ArrayList<>();
    for (Waiter waiter : waiters) {
      try {
        Pulls.requirePull(Access.of(ledger.app(), waiter.caller()).again(waiter.subscription()));
        allowed.add(waiter);
      } catch (SquirrelException e) {
        refusals.put(waiter, e);
      }
    }
    if (subscription == null || allowed.isEmpty()) {
      return new Result(Map.of(), refusals, true, Pending.NEVER);
    }
    long returnAt = markPresence(ledger, subscription, allowed);
    return subscription.paused()
        ? new Result(Map.of(), refusals, true, returnAt)
        : lease(ledger, subscription, allowed, refusals, returnAt);
  }

  private Result lease(
      Ledger ledger,
      SubscriptionRow subscription,
      List<Waiter> allowed,
      Map<Waiter, SquirrelException> refusals,
      long returnAt) {
    long now = ledger.now();
    Double rate = subscription.settings().ratePerSecond();
    Bucket bucket = rate == null ? null : new Bucket(ledger, subscriptionId, rate);
    if (bucket != null && bucket.available() == 0) {
      return new Result(
          Map.of(), refusals, true, Math.min(returnAt, now + bucket.waitFor(1).toMillis()));
    }
    int limit =
        Math.min(
            wanted(allowed), bucket == null ? MOST : Math.min(bucket.available(), Limits.BATCH));
    // Just after its target was changed to pull, a subscription may still have pushes under way.
    int pushes = ledger.inFlight().count(subscription).orElse(0);
    List<Pending> found =
        ledger.handOuts().due(subscriptionId, limit + pushes).stream()
            .filter(delivery -> pushes == 0 || ledger.inFlight().holdBack(delivery.key()))
            .limit(limit)
            .toList();
    long nextDueAt =
        Math.min(
            found.size() < limit ? ledger.handOuts().nextDue(subscriptionId) : Pending.NEVER,
            pushes == 0 ? Pending.NEVER : now + PUSH_RECHECK_MILLIS);
    Deque<Pending> due = new ArrayDeque<>();
    Transitions transitions = new Transitions(ledger, subscription);
    for (Pending delivery : found) {
      if (delivery.expiresAt() > now) {
        due.add(delivery);
      } else if (!transitions.hasKilledEnough()) {
        transitions.kill(delivery, DeadReason.EXPIRED);
      }
    }
    Map<Waiter, List<Pending>> shares = share(allowed, due);
    grant(ledger, shares);
    if (bucket != null && !shares.isEmpty()) {
      bucket.take(shares.values().stream().mapToInt(List::size).sum());
    }
    return new Result(
        shares, refusals, found.size() < limit && due.isEmpty(), Math.min(returnAt, nextDueAt));
  }

  /** Takes deliveries from {@code due}, up to one reply's worth of bytes in all. */
  private static Map<Waiter, List<Pending>> share(List<Waiter> allowed, Deque<Pending> due) {
    Map<Waiter, List<Pending>> shares = new LinkedHashMap<>();
    long bytes = 0;
    for (Waiter waiter : allowed) {
      for (int taken = 0; taken < waiter.request().max() && !due.isEmpty(); taken++) {
        bytes += due.element().weight();
        if (bytes > Limits.BATCH_BYTES && !shares.isEmpty()) {
          return shares;
        }
        shares.computeIfAbsent(waiter, first -> new ArrayList<>()).add(due.remove());
      }
    }
    return shares;
  }

  /** Leases the shares, those of one duration together, and replaces their rows by the leased. */
  private static void grant(Ledger ledger, Map<Waiter, List<Pending>> shares) {
    shares.entrySet().stream()
        .collect(Collectors.groupingBy(share -> share.getKey().request().lease()))
        .forEach(
            (duration, alike) -> {
              List<Pending> due =
                  alike.stream().flatMap(share -> share.getValue().stream()).toList();
              Iterator<Pending> leased =
                  ledger.handOuts().lease(due, ledger.now() + duration.toMillis()).iterator();
              alike.forEach(share -> share.getValue().replaceAll(before -> leased.next()));
            });
  }

  /** A consumer that waits is not idle, so this is noted ahead and renewed at the returned time. */
  private long markPresence(Ledger ledger, SubscriptionRow subscription, List<Waiter> allowed) {
    Duration idle = subscription.settings().expiresAfterIdle();
    if (idle == null) {
      return Pending.NEVER;
    }
    long step = Math.max(idle.toMillis() / 3, 100);
    long longestWait =
        allowed.stream().mapToLong(waiter -> waiter.request().maxWait().toMillis()).max().orElse(0);
    ledger.tally(subscriptionId).setPulledAt(ledger.now() + Math.min(step, longestWait));
    return ledger.now() + step;
  }

  private static int wanted(List<Waiter> waiters) {
    return Math.min(MOST, waiters.stream().mapToInt(waiter -> waiter.request().max()).sum());
  }

  /**
   * Who got what.
   *
   * @param drained whether nothing more can be had now
   * @param returnAt when it is worth asking again
   */
  record Result(
      Map<Waiter, List<Pending>> shares,
      Map<Waiter, SquirrelException> refusals,
      boolean drained,
      long returnAt) {}
}
