package dev.squirrelmq.engine.delivery;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.ReceiptSigner;
import dev.squirrelmq.engine.concurrent.AlarmClock;
import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.observe.Spans;
import dev.squirrelmq.engine.rules.SettleJob;
import dev.squirrelmq.engine.rules.Settlement;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.WriteJob;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The open pulls of one subscription on this node. One lease at a time serves them all. */
final class WaitingRoom {
  private static final int MOST_WAITERS = 1000;

  private final DeliveryContext core;
  private final RecentMessages recent;

  private final long appId;
  private final long subscriptionId;
  private final AlarmClock.Alarm alarm;
  private final Set<Waiter> waiters = new LinkedHashSet<>();

  /** Those whose wait is over, and who only need to hear once more that there is nothing. */
  private final Set<Waiter> impatient = new HashSet<>();

  /** The visit that waits for the writer, and the one that has run and waits for its commit. */
  private @Nullable Visit queued;

  private @Nullable Visit serving;

  WaitingRoom(DeliveryContext core, RecentMessages recent, SubscriptionRow subscription) {
    this.core = core;
    this.recent = recent;

    this.appId = subscription.appId();
    this.subscriptionId = subscription.id();
    this.alarm = core.alarms().alarm(this::lease);
  }

  synchronized void enter(Waiter waiter) {
    if (waiters.size() >= MOST_WAITERS) {
      throw new SquirrelException.Throttled(
          "too-many-pulls",
          "the subscription has " + MOST_WAITERS + " open pulls on this node already",
          Duration.ofSeconds(1));
    }
    waiters.add(waiter);
    if (waiter.request().maxWait().isZero()) {
      impatient.add(waiter);
      Async.handle(waiter.answer(), deliveries -> {}, failure -> leave(waiter));
    } else {
      Future<?> timer = core.threads().after(waiter.request().maxWait(), () -> endWait(waiter));
      Async.handle(
          waiter.answer(),
          deliveries -> timer.cancel(false),
          failure -> {
            timer.cancel(false);
            leave(waiter);
          });
    }
    lease();
  }

  synchronized void dueAt(long time) {
    if (waiters.isEmpty()) {
      return;
    }
    if (time <= core.store().now()) {
      lease();
    } else {
      alarm.noLaterThan(time);
    }
  }

  synchronized void endAllWaits() {
    List.copyOf(waiters).forEach(this::endWait);
  }

  private synchronized void endWait(Waiter waiter) {
    if ((queued != null || serving != null) && waiters.contains(waiter)) {
      impatient.add(waiter);
    } else {
      sendAway(waiter);
    }
  }

  private void sendAway(Waiter waiter) {
    if (leave(waiter)) {
      waiter.answer().complete(List.of());
    }
  }

  private synchronized boolean leave(Waiter waiter) {
    impatient.remove(waiter);
    boolean wasThere = waiters.remove(waiter);
    if (waiters.isEmpty()) {
      alarm.cancel();
    }
    return wasThere;
  }

  private synchronized void lease() {
    if (queued == null && !waiters.isEmpty()) {
      Visit visit = new Visit();
      queued = visit;
      Async.handle(
          core.writer().submit(appId, visit),
          result -> leased(visit, result),
          failure -> failed(visit, failure));
    }
  }

  private synchronized Lease begin(Visit visit) {
    forget(visit);
    serving = visit;
    visit.served = List.copyOf(waiters);
    return new Lease(subscriptionId, visit.served);
  }

  private void forget(Visit visit) {
    queued = visit.equals(queued) ? null : queued;
    serving = visit.equals(serving) ? null : serving;
  }

  private synchronized void failed(Visit visit, Throwable failure) {
    forget(visit);
    List.copyOf(waiters).forEach(waiter -> waiter.answer().completeExceptionally(failure));
  }

  private synchronized void leased(Visit visit, Lease.Result result) {
    forget(visit);
    result.refusals().forEach((waiter, refusal) -> waiter.answer().completeExceptionally(refusal));
    result
        .shares()
        .forEach(
            (waiter, share) -> {
              leave(waiter);
              core.threads().readers().execute(() -> answer(waiter, share));
            });
    if (result.drained()) {
      visit.served.stream().filter(impatient::contains).forEach(this::sendAway);
    }
    dueAt(result.drained() ? result.returnAt() : 0);
  }

  /**
   * Reads the bodies, which the writer is spared. What reaches nobody is handed back at no cost.
   */
  private void answer(Waiter waiter, List<Pending> share) {

    boolean received = false;
    try {
      Map<Long, WholeMessage> messages = recent.takeOrRead(share, core.store());
      received =
          waiter
              .answer()
              .complete(
                  share.stream()
                      .filter(leased -> messages.containsKey(leased.key().messageId()))
                      .map(
                          leased ->
                              delivery(
                                  waiter,
                                  leased,
                                  requireNonNull(messages.get(leased.key().messageId()))))
                      .toList());
    } catch (RuntimeException e) {
      waiter.answer().completeExceptionally(StoreException.forCaller(e));
    }
    if (!received) {
      List<ReceiptSigner.Claim> claims =
          share.stream()
              .map(leased -> new ReceiptSigner.Claim(leased.key(), leased.tries().turn()))
              .toList();
      Async.letGo(core.writer().submit(appId, new SettleJob(claims, new Settlement.Released())));
    }
  }

  private Delivery delivery(Waiter waiter, Pending leased, WholeMessage stored) {
    Message message = stored.withHeaders(Access.shownHeaders(stored.head(), waiter.isClient()));
    int attempt = leased.tries().attempts() + 1;
    Spans.Span span =
        core.spans().deliver(waiter.caller().app(), waiter.subscription().name(), message, attempt);
    span.end(message.id(), null);
    core.metrics().handedOut(leased, leased.startedAt());
    return new Delivery(
        core.receipts().issue(leased.key(), leased.tries().turn()),
        attempt,
        span.continuing(message));
  }

  /** Serves those who wait by the time that the writer comes to it. */
  private final class Visit implements WriteJob<Lease.Result> {
    private List<Waiter> served = List.copyOf(waiters);

    @Override
    public long cost() {
      return new Lease(subscriptionId, served).cost();
    }

    @Override
    public boolean goesLast() {
      return true;
    }

    @Override
    public Lease.Result run(AppTransaction tx) {
      return begin(this).run(tx);
    }
  }
}
