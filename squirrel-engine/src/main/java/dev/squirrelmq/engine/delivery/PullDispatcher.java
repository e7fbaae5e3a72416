package dev.squirrelmq.engine.delivery;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Message;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.ReceiptSigner;
import dev.squirrelmq.engine.concurrent.AlarmClock;
import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.observe.Spans;
import dev.squirrelmq.engine.rules.SettleJob;
import dev.squirrelmq.engine.rules.Settlement;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.Offer;
import dev.squirrelmq.engine.tx.WriteJob;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The open pulls of one subscription on this node. One {@link LeaseJob} serves them all. */
final class PullDispatcher {
  private static final int MOST_OPEN_PULLS = 1000;

  private final DeliveryContext context;
  private final RecentMessages recent;

  private final long appId;
  private final long subscriptionId;
  private final AlarmClock.Alarm alarm;
  private final Set<OpenPull> pulls = new LinkedHashSet<>();

  /** Pulls whose wait is over. They are answered as soon as a lease finds nothing for them. */
  private final Set<OpenPull> timedOut = new HashSet<>();

  /** Pulls without a wait that found nothing, and have been given the time for screening once. */
  private final Set<OpenPull> prolonged = new HashSet<>();

  /** The lease that waits for the writer, and the one that has run and waits for its commit. */
  private @Nullable QueuedLease queued;

  private @Nullable QueuedLease serving;

  PullDispatcher(DeliveryContext context, RecentMessages recent, SubscriptionRow subscription) {
    this.context = context;
    this.recent = recent;

    this.appId = subscription.appId();
    this.subscriptionId = subscription.id();
    this.alarm = context.alarms().alarm(this::requestLease);
  }

  synchronized void enter(OpenPull pull) {
    if (pulls.size() >= MOST_OPEN_PULLS) {
      throw new SquirrelException.Throttled(
          "too-many-pulls",
          "the subscription has " + MOST_OPEN_PULLS + " open pulls on this node already",
          Duration.ofSeconds(1));
    }
    pulls.add(pull);
    context.metrics().countOpenPulls(subscriptionId, 1);
    if (pull.request().maxWait().isZero()) {
      timedOut.add(pull);
      Async.handle(pull.answer(), deliveries -> {}, failure -> leave(pull));
    } else {
      Future<?> timer = context.threads().after(pull.request().maxWait(), () -> endWait(pull));
      Async.handle(
          pull.answer(),
          deliveries -> timer.cancel(false),
          failure -> {
            timer.cancel(false);
            leave(pull);
          });
    }
    requestLease();
  }

  synchronized void dueAt(long time) {
    if (pulls.isEmpty()) {
      return;
    }
    if (time <= context.store().now()) {
      requestLease();
    } else {
      alarm.noLaterThan(time);
    }
  }

  synchronized void endAllWaits() {
    List.copyOf(pulls).forEach(this::endWait);
  }

  private synchronized void endWait(OpenPull pull) {
    if ((queued != null || serving != null) && pulls.contains(pull)) {
      timedOut.add(pull);
    } else {
      answerEmpty(pull);
    }
  }

  /** A pull right after a publish must find the message, even if that is still being screened. */
  private void foundNothing(OpenPull pull) {
    Pipeline pipeline = pipeline();
    if (pipeline != null
        && !pipeline.isEmpty()
        && pull.request().maxWait().isZero()
        && prolonged.add(pull)) {
      timedOut.remove(pull);
      Async.handle(
          context.screener().caughtUp(pipeline.party()),
          caughtUp -> tryOnceMore(pull),
          failure -> {});
    } else {
      answerEmpty(pull);
    }
  }

  private synchronized void tryOnceMore(OpenPull pull) {
    if (pulls.contains(pull)) {
      timedOut.add(pull);
      requestLease();
    }
  }

  private @Nullable Pipeline pipeline() {
    return context.screener().pipeline(appId, subscriptionId);
  }

  private void answerEmpty(OpenPull pull) {
    if (leave(pull)) {
      pull.answer().complete(List.of());
    }
  }

  private synchronized boolean leave(OpenPull pull) {
    timedOut.remove(pull);
    prolonged.remove(pull);
    boolean wasThere = pulls.remove(pull);
    if (wasThere) {
      context.metrics().countOpenPulls(subscriptionId, -1);
    }
    if (pulls.isEmpty()) {
      alarm.cancel();
    }
    return wasThere;
  }

  private synchronized void requestLease() {
    if (queued == null && !pulls.isEmpty()) {
      QueuedLease lease = new QueuedLease();
      queued = lease;
      Async.handle(
          context.writer().submit(appId, lease),
          result -> leased(lease, result),
          failure -> failed(lease, failure));
    }
  }

  private synchronized List<OpenPull> openPulls() {
    return List.copyOf(pulls);
  }

  private synchronized LeaseJob begin(QueuedLease lease) {
    forget(lease);
    serving = lease;
    lease.served = List.copyOf(pulls);
    return new LeaseJob(subscriptionId, lease.served);
  }

  private void forget(QueuedLease lease) {
    queued = lease.equals(queued) ? null : queued;
    serving = lease.equals(serving) ? null : serving;
  }

  private synchronized void failed(QueuedLease lease, Throwable failure) {
    forget(lease);
    List.copyOf(pulls).forEach(pull -> pull.answer().completeExceptionally(failure));
  }

  private synchronized void leased(QueuedLease lease, LeaseJob.Result result) {
    forget(lease);
    result.refusals().forEach((pull, refusal) -> pull.answer().completeExceptionally(refusal));
    result
        .shares()
        .forEach(
            (pull, share) -> {
              leave(pull);
              context.threads().deliveryReaders().execute(appId, () -> answer(pull, share));
            });
    if (result.drained()) {
      lease.served.stream().filter(timedOut::contains).forEach(this::foundNothing);
    }
    dueAt(result.drained() ? result.returnAt() : 0);
  }

  /**
   * Loads the messages on a reader. If the consumer has gone, the deliveries are released, which
   * costs no attempt.
   */
  private void answer(OpenPull pull, List<Pending> share) {
    Async.handle(
        Futures.of(() -> load(share)),
        offers -> {
          try {
            reply(pull, offers);
          } catch (RuntimeException e) {
            fail(pull, share, e);
          }
        },
        failure -> fail(pull, share, failure));
  }

  private CompletableFuture<TransformedOffers> load(List<Pending> share) {
    Map<Long, WholeMessage> messages = recent.takeOrRead(share, context.store());
    // A message may have been erased since its lease.
    messages.values().removeIf(message -> message.head().erased());
    Pipeline pipeline = pipeline();
    if (pipeline == null) {
      return CompletableFuture.completedFuture(
          new TransformedOffers(List.of(), List.of(), List.of()));
    }
    List<Offer> stored =
        share.stream()
            .filter(leased -> messages.containsKey(leased.key().messageId()))
            .map(
                leased -> new Offer(leased, requireNonNull(messages.get(leased.key().messageId()))))
            .toList();
    return TransformedOffers.of(context, appId, pipeline, stored);
  }

  private void reply(OpenPull pull, TransformedOffers offers) {
    release(offers.unevaluated());
    if (offers.ready().isEmpty() && !offers.rescreened().isEmpty()) {
      // Deliveries that do pass may wait behind these.
      enter(pull);
    } else if (!pull.answer()
        .complete(
            offers.ready().stream()
                .map(offer -> delivery(pull, offer.delivery(), offer.message()))
                .toList())) {
      release(offers.ready().stream().map(Offer::delivery).toList());
    }
  }

  private void fail(OpenPull pull, List<Pending> share, Throwable failure) {
    pull.answer().completeExceptionally(StoreException.forCaller(failure));
    release(share);
  }

  private void release(List<Pending> leases) {
    if (!leases.isEmpty()) {
      List<ReceiptSigner.Claim> claims =
          leases.stream()
              .map(leased -> new ReceiptSigner.Claim(leased.key(), leased.tries().turn()))
              .toList();
      Async.letGo(context.writer().submit(appId, new SettleJob(claims, new Settlement.Released())));
    }
  }

  private Delivery delivery(OpenPull pull, Pending leased, WholeMessage stored) {
    Message message = stored.withHeaders(Access.shownHeaders(stored.head(), pull.isClient()));
    int attempt = leased.tries().attempts() + 1;
    Spans.Span span =
        context.spans().deliver(pull.caller().app(), pull.subscription().name(), message, attempt);
    span.end(message.id(), null);
    context.metrics().handedOut(leased, leased.startedAt());
    return new Delivery(
        context.receipts().issue(leased.key(), leased.tries().turn()),
        attempt,
        span.continuing(message));
  }

  /** Serves the pulls that are open when the writer runs it. */
  private final class QueuedLease implements WriteJob<LeaseJob.Result> {
    private List<OpenPull> served = List.copyOf(pulls);

    @Override
    public long cost() {
      return new LeaseJob(subscriptionId, served).cost();
    }

    @Override
    public void prepare(AppTransaction tx) {
      LeaseJob.prepare(tx, subscriptionId, PullDispatcher.this::openPulls);
    }

    @Override
    public boolean goesLast() {
      return true;
    }

    @Override
    public LeaseJob.Result run(AppTransaction tx) {
      return begin(this).run(tx);
    }
  }
}
