package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.auth.ReceiptSigner;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.rules.SettleJob;
import dev.squirrelmq.engine.rules.Settlement;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.Event;
import dev.squirrelmq.engine.tx.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Takes this node's pulls and receipts. Each pulled subscription has a {@link PullDispatcher}. */
public final class Pulls implements Catalog.Listener {

  private final DeliveryContext context;
  private final Map<Long, PullDispatcher> dispatchers = new ConcurrentHashMap<>();
  private final RecentMessages recent = new RecentMessages();

  private volatile boolean stopping;

  public Pulls(DeliveryContext context) {
    this.context = context;
  }

  /** The future can be cancelled, and what was leased for it meanwhile is then handed back. */
  public CompletableFuture<List<Delivery>> pull(Caller caller, String name, Inlet.Request request) {
    CompletableFuture<List<Delivery>> answer = new CompletableFuture<>();
    Async.handle(
        context
            .catalog()
            .withLatest(
                () -> {
                  Access access = access(caller);
                  SubscriptionRow subscription = access.subscription(name);
                  if (stopping) {
                    throw Writer.stopping();
                  }
                  dispatchers
                      .computeIfAbsent(
                          subscription.id(),
                          id -> new PullDispatcher(context, recent, subscription))
                      .enter(new OpenPull(access, subscription, request, answer));
                  return CompletableFuture.completedFuture(subscription);
                }),
        entered -> {},
        answer::completeExceptionally);
    return answer;
  }

  /**
   * Applies an ack, a nack or another settlement, and answers with the receipts that were outdated
   * or unknown.
   */
  public CompletableFuture<List<String>> settle(
      Caller caller, String name, List<String> receipts, Settlement settlement) {
    return context
        .catalog()
        .withLatest(
            () -> {
              SubscriptionRow subscription = access(caller).subscription(name);
              if (receipts.size() > Limits.BATCH) {
                throw new SquirrelException.Invalid(
                    "receipts has "
                        + receipts.size()
                        + " items; at most "
                        + Limits.BATCH
                        + " are allowed");
              }
              Map<String, ReceiptSigner.Claim> claims = new LinkedHashMap<>();
              for (String receipt : receipts) {
                ReceiptSigner.Claim claim = context.receipts().read(receipt);
                if (claim != null && claim.key().subscriptionId() == subscription.id()) {
                  claims.put(receipt, claim);
                }
              }
              return context
                  .writer()
                  .submitReceipts(
                      subscription.appId(),
                      caller,
                      new SettleJob(List.copyOf(claims.values()), settlement))
                  .thenApply(
                      stale ->
                          receipts.stream()
                              .filter(
                                  receipt ->
                                      !claims.containsKey(receipt)
                                          || stale.contains(claims.get(receipt)))
                              .toList());
            });
  }

  @Override
  public void changed(Catalog.Change change) {
    if (!dispatchers.isEmpty()) {
      change.changed().forEach(subscription -> dueAt(subscription.id(), 0));
      change
          .removed()
          .forEach(
              subscription ->
                  Optional.ofNullable(dispatchers.remove(subscription.id()))
                      .ifPresent(dispatcher -> dispatcher.dueAt(0)));
    }
  }

  public void committed(Event.DeliveriesChanged changes) {
    PullDispatcher dispatcher = dispatchers.get(changes.subscriptionId());
    if (dispatcher != null) {
      recent.keep(changes.offers());
      recent.keep(changes.leasedOffers());
      dispatcher.dueAt(changes.firstDueAt());
    }
  }

  public void dueAt(long subscriptionId, long time) {
    PullDispatcher dispatcher = dispatchers.get(subscriptionId);
    if (dispatcher != null) {
      dispatcher.dueAt(time);
    }
  }

  /** Answers the open pulls, and refuses new ones. */
  public void stop() {
    stopping = true;
    dispatchers.values().forEach(PullDispatcher::endAllWaits);
  }

  static void requirePull(SubscriptionRow subscription) {
    if (!subscription.isPull()) {
      throw new SquirrelException.Conflict(
          "not-pull",
          "the subscription " + Rules.quote(subscription.name()) + " has no pull target");
    }
  }

  private Access access(Caller caller) {
    return Access.of(context.catalog().known(caller.app()), caller).requireWriter();
  }
}
