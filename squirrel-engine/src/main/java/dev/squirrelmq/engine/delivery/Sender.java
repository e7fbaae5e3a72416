package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.observe.Spans;
import dev.squirrelmq.engine.rules.SettleJob;
import dev.squirrelmq.engine.rules.Settlement;
import dev.squirrelmq.engine.spi.connector.Original;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import dev.squirrelmq.engine.spi.connector.TypeHints;
import dev.squirrelmq.engine.spi.connector.WireForm;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.Offer;
import dev.squirrelmq.engine.tx.SubscriptionChanges;
import dev.squirrelmq.engine.tx.WriteJob;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the attempts of one subscription, and sees to it that their outcomes are stored. */
final class Sender {
  private static final Logger LOG = LoggerFactory.getLogger(Sender.class);
  private static final Duration RETRY_WAIT = Duration.ofMillis(250);

  private final DeliveryContext core;
  private final Targets targets;
  private final long appId;
  private final long subscriptionId;
  private Targets.Destination destination;
  private @Nullable Target target;

  Sender(Targets targets, AppView app, SubscriptionRow subscription) {
    this.core = targets.core();
    this.targets = targets;
    this.appId = app.id();
    this.subscriptionId = subscription.id();
    this.destination = Targets.Destination.of(app, subscription);
  }

  void aimAt(AppView app, SubscriptionRow subscription) {
    Targets.Destination changed = Targets.Destination.of(app, subscription);
    if (!changed.equals(destination)) {
      destination = changed;
      close();
    }
  }

  /** Starts an attempt. The target is opened on first use, so an idle subscription has none. */
  void send(Offer offer, Consumer<Settlement.Sent> onOutcome) {
    Pending delivery = offer.delivery();
    Message message =
        offer
            .message()
            .withHeaders(Access.shownHeaders(offer.message().head(), destination.client()));
    long startedAt = core.store().now();
    long began = System.nanoTime();
    Spans.Span span =
        core.spans()
            .deliver(
                destination.app(),
                destination.subscription(),
                message,
                delivery.tries().attempts() + 1);
    Consumer<Outcome> end =
        outcome -> {
          long nanos = System.nanoTime() - began;
          core.metrics().attempted(nanos);
          span.end(message.id(), error(outcome));
          onOutcome.accept(
              new Settlement.Sent(
                  outcome, new Settlement.Timing(startedAt, TimeUnit.NANOSECONDS.toMillis(nanos))));
        };
    core.metrics().handedOut(delivery, startedAt);
    Async.handle(
        start(offer, span.continuing(message)),
        end,
        failure -> {
          LOG.error("The target of {} failed", destination.subscription(), failure);
          end.accept(
              new Outcome.Failed(
                  Outcome.Kind.REFUSED,
                  "the target failed: " + failure.getClass().getSimpleName()));
        });
  }

  /** Writes until it succeeds or can never succeed, and then runs {@code onEnd}. */
  void store(Supplier<CompletableFuture<?>> write, Runnable onEnd) {
    Async.handle(
        write.get(),
        result -> onEnd.run(),
        failure -> {
          if (Async.isTransient(failure)) {
            core.threads().later(RETRY_WAIT, () -> store(write, onEnd));
          } else {
            onEnd.run();
          }
        });
  }

  void settle(SettleJob settle, Runnable onEnd) {
    store(() -> core.writer().submit(appId, settle), onEnd);
  }

  /** Shows the subscription's health to all nodes. */
  void report(boolean backingOff, @Nullable String error) {
    WriteJob<Boolean> report =
        tx -> {
          SubscriptionChanges changes = tx.changes(subscriptionId);
          changes.setBackingOff(backingOff);
          if (error != null) {
            changes.setLastError(Settlement.trim(error));
          }
          return backingOff;
        };
    // Only the end must be stored for sure: each probe reports again.
    if (backingOff) {
      Async.letGo(core.writer().submit(appId, report));
    } else {
      store(() -> core.writer().submit(appId, report), () -> {});
    }
  }

  /**
   * Pauses the subscription, unless its target has been changed since the receiver asked for that.
   */
  void pause(String error, Runnable onEnd) {
    TargetSettings gone = destination.target();
    WriteJob<Boolean> pause =
        tx -> {
          SubscriptionRow subscription = tx.app().subscription(subscriptionId);
          if (subscription == null
              || subscription.paused()
              || !subscription.settings().target().equals(gone)) {
            return false;
          }
          tx.changes(subscriptionId).setLastError(Settlement.trim(error));
          tx.reconfigure(
              (tables, version) ->
                  tables.subscriptions().put(subscription.withPaused(true, version)));
          return true;
        };
    store(() -> core.writer().submit(appId, pause), onEnd);
  }

  void close() {
    if (target != null) {
      target.close();
      target = null;
    }
  }

  private CompletionStage<Outcome> start(Offer offer, Message message) {
    Pending delivery = offer.delivery();
    boolean toBroker = destination.target() instanceof TargetSettings.Amqp;
    Message safe =
        toBroker && offer.message().head().fromClient() ? TypeHints.strip(message) : message;
    String receipt = toBroker ? core.receipts().issue(delivery.key(), delivery.tries().turn()) : "";
    try {
      if (target == null) {
        target = targets.open(destination);
      }
      Delivery attempt = new Delivery(receipt, delivery.tries().attempts() + 1, safe);
      WireForm form = offer.message().wireForm();
      return form == null
          ? target.send(attempt)
          : target.send(
              attempt,
              new Original(
                  form,
                  offer.message().head().addedHeaders(),
                  Access.withheldHeaders(destination.client())));
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private static @Nullable String error(Outcome outcome) {
    if (outcome instanceof Outcome.Failed failed) {
      return failed.error();
    }
    if (outcome instanceof Outcome.Gone gone) {
      return gone.error();
    }
    return outcome instanceof Outcome.Unavailable unavailable ? unavailable.error() : null;
  }
}
