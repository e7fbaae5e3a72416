package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.Limits;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.rules.TokenBucket;
import dev.squirrelmq.engine.rules.Transitions;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.Leases;
import dev.squirrelmq.engine.tx.WriteJob;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Leases due deliveries to the consumers that wait, first come first served. */
record LeaseJob(long subscriptionId, List<OpenPull> pulls) {
  /** The most deliveries that one job leases, for all pulls together. */
  private static final int MOST = 4 * Limits.BATCH;

  /**
   * A push can end without a commit, so nothing wakes the pulls. They look again after this time.
   */
  private static final long PUSH_RECHECK_MILLIS = 100;

  long cost() {
    return WriteJob.ROW * wanted(pulls) / 4;
  }

  /** Names the rows that a job needs for the pulls that are open when those rows are read. */
  static void prepare(AppTransaction tx, long subscriptionId, Supplier<List<OpenPull>> open) {
    SubscriptionRow subscription = tx.app().subscription(subscriptionId);
    if (subscription == null || subscription.paused()) {
      return;
    }
    if (subscription.settings().ratePerSecond() != null) {
      tx.buckets().expect(subscriptionId);
    }
    tx.leases()
        .expect(
            subscriptionId,
            () -> limit(open.get(), bucket(tx, subscription)) + pushes(tx, subscription));
  }

  Result run(AppTransaction tx) {
    SubscriptionRow subscription = tx.app().subscription(subscriptionId);
    Map<OpenPull, SquirrelException> refusals = new HashMap<>();
    List<OpenPull> allowed = new ArrayList<>();
    for (OpenPull pull : pulls) {
      try {
        Pulls.requirePull(
            Access.of(tx.app(), pull.caller()).requireWriter().again(pull.subscription()));
        allowed.add(pull);
      } catch (SquirrelException e) {
        refusals.put(pull, e);
      }
    }
    if (subscription == null || allowed.isEmpty()) {
      return new Result(Map.of(), refusals, true, Pending.NEVER);
    }
    long returnAt = markPresence(tx, subscription, allowed);
    return subscription.paused()
        ? new Result(Map.of(), refusals, true, returnAt)
        : lease(tx, subscription, allowed, refusals, returnAt);
  }

  private Result lease(
      AppTransaction tx,
      SubscriptionRow subscription,
      List<OpenPull> allowed,
      Map<OpenPull, SquirrelException> refusals,
      long returnAt) {
    long now = tx.now();
    TokenBucket bucket = bucket(tx, subscription);
    if (bucket != null && bucket.available() == 0) {
      return new Result(
          Map.of(), refusals, true, Math.min(returnAt, now + bucket.waitFor(1).toMillis()));
    }
    int limit = limit(allowed, bucket);
    int pushes = pushes(tx, subscription);
    Leases.Due stored = tx.leases().due(subscriptionId, limit + pushes);
    List<Pending> found =
        stored.deliveries().stream()
            .filter(delivery -> pushes == 0 || tx.inFlight().holdBack(delivery.key()))
            .limit(limit)
            .toList();
    boolean sawAll = stored.isAll() && found.size() < limit;
    long nextDueAt =
        Math.min(stored.nextRetryAt(), pushes == 0 ? Pending.NEVER : now + PUSH_RECHECK_MILLIS);
    Deque<Pending> due = new ArrayDeque<>();
    Transitions transitions = new Transitions(tx, subscription);
    for (Pending delivery : found) {
      if (delivery.expiresAt() > now) {
        due.add(delivery);
      } else if (!transitions.hasKilledEnough()) {
        transitions.kill(delivery, DeadReason.EXPIRED);
      }
    }
    Map<OpenPull, List<Pending>> shares = share(allowed, due);
    grant(tx, shares);
    if (bucket != null && !shares.isEmpty()) {
      bucket.take(shares.values().stream().mapToInt(List::size).sum());
    }
    return new Result(shares, refusals, sawAll && due.isEmpty(), Math.min(returnAt, nextDueAt));
  }

  /** Takes deliveries from {@code due}, up to one reply's worth of bytes in all. */
  private static Map<OpenPull, List<Pending>> share(List<OpenPull> allowed, Deque<Pending> due) {
    Map<OpenPull, List<Pending>> shares = new LinkedHashMap<>();
    long bytes = 0;
    for (OpenPull pull : allowed) {
      for (int taken = 0; taken < pull.request().max() && !due.isEmpty(); taken++) {
        bytes += due.element().weight();
        if (bytes > Limits.BATCH_BYTES && !shares.isEmpty()) {
          return shares;
        }
        shares.computeIfAbsent(pull, first -> new ArrayList<>()).add(due.remove());
      }
    }
    return shares;
  }

  /** Leases the deliveries, and updates the shares in place. */
  private static void grant(AppTransaction tx, Map<OpenPull, List<Pending>> shares) {
    shares.replaceAll(
        (pull, share) -> tx.leases().lease(share, tx.now() + pull.request().lease().toMillis()));
  }

  /**
   * Keeps {@code expiresAfterIdle} from deleting a subscription while a pull waits. It marks the
   * subscription as in use for a while, and returns the time to renew the mark.
   */
  private long markPresence(
      AppTransaction tx, SubscriptionRow subscription, List<OpenPull> allowed) {
    Duration idle = subscription.settings().expiresAfterIdle();
    if (idle == null) {
      return Pending.NEVER;
    }
    long step = Math.max(idle.toMillis() / 3, 100);
    long longestWait =
        allowed.stream().mapToLong(pull -> pull.request().maxWait().toMillis()).max().orElse(0);
    tx.changes(subscriptionId).setPulledAt(tx.now() + Math.min(step, longestWait));
    return tx.now() + step;
  }

  private static @Nullable TokenBucket bucket(AppTransaction tx, SubscriptionRow subscription) {
    Double rate = subscription.settings().ratePerSecond();
    return rate == null ? null : new TokenBucket(tx, subscription.id(), rate);
  }

  private static int limit(List<OpenPull> pulls, @Nullable TokenBucket bucket) {
    return Math.min(
        wanted(pulls), bucket == null ? MOST : Math.min(bucket.available(), Limits.BATCH));
  }

  /** Just after its target was changed to pull, a subscription may still have pushes under way. */
  private static int pushes(AppTransaction tx, SubscriptionRow subscription) {
    return tx.inFlight().count(subscription).orElse(0);
  }

  private static int wanted(List<OpenPull> pulls) {
    return Math.min(MOST, pulls.stream().mapToInt(pull -> pull.request().max()).sum());
  }

  /**
   * Who got what.
   *
   * @param drained whether nothing more can be had now
   * @param returnAt when it is worth asking again
   */
  record Result(
      Map<OpenPull, List<Pending>> shares,
      Map<OpenPull, SquirrelException> refusals,
      boolean drained,
      long returnAt) {}
}
