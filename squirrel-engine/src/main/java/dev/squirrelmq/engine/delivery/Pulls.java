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

/** This node's waiting rooms, and the receipt calls. */
public final class Pulls implements Catalog.Listener {

  private final DeliveryContext core;
  private final Map<Long, WaitingRoom> rooms = new ConcurrentHashMap<>();
  private final RecentMessages recent = new RecentMessages();

  private volatile boolean stopping;

  public Pulls(DeliveryContext core) {
    this.core = core;
  }

  /** The future can be cancelled, and what was leased for it meanwhile is then handed back. */
  public CompletableFuture<List<Delivery>> pull(Caller caller, String name, Inlet.Request request) {
    CompletableFuture<List<Delivery>> answer = new CompletableFuture<>();
    Async.handle(
        core.catalog()
            .withLatest(
                () -> {
                  Access access = access(caller);
                  SubscriptionRow subscription = access.subscription(name);
                  if (stopping) {
                    throw Writer.stopping();
                  }
                  rooms
                      .computeIfAbsent(
                          subscription.id(), id -> new WaitingRoom(core, recent, subscription))
                      .enter(new Waiter(access, subscription, request, answer));
                  return CompletableFuture.completedFuture(subscription);
                }),
        entered -> {},
        answer::completeExceptionally);
    return answer;
  }

  /** Applies a verdict, and answers with the receipts that were outdated or unknown. */
  public CompletableFuture<List<String>> settle(
      Caller caller, String name, List<String> receipts, Settlement settlement) {
    return core.catalog()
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
                ReceiptSigner.Claim claim = core.receipts().read(receipt);
                if (claim != null && claim.key().subscriptionId() == subscription.id()) {
                  claims.put(receipt, claim);
                }
              }
              return core.writer()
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
    if (!rooms.isEmpty()) {
      change.changed().forEach(subscription -> dueAt(subscription.id(), 0));
      change
          .removed()
          .forEach(
              subscription ->
                  Optional.ofNullable(rooms.remove(subscription.id()))
                      .ifPresent(room -> room.dueAt(0)));
    }
  }

  public void committed(Event.DeliveriesChanged changes) {
    WaitingRoom room = rooms.get(changes.subscriptionId());
    if (room != null) {
      recent.keep(changes.offers());
      recent.keep(changes.leasedOffers());
      room.dueAt(changes.firstDueAt());
    }
  }

  public void dueAt(long subscriptionId, long time) {
    WaitingRoom room = rooms.get(subscriptionId);
    if (room != null) {
      room.dueAt(time);
    }
  }

  /** Answers the open pulls, and refuses new ones. */
  public void stop() {
    stopping = true;
    rooms.values().forEach(WaitingRoom::endAllWaits);
  }

  static void requirePull(SubscriptionRow subscription) {
    if (!subscription.isPull()) {
      throw new SquirrelException.Conflict(
          "not-pull",
          "the subscription " + Rules.quote(subscription.name()) + " has no pull target");
    }
  }

  private Access access(Caller caller) {
    return Access.of(core.catalog().known(caller.app()), caller);
  }
}
