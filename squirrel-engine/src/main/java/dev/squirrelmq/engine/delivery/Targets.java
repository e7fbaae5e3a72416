package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.spi.connector.Broker;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Pusher;
import dev.squirrelmq.engine.spi.connector.Target;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Opens the target that a subscription's settings name. */
public record Targets(Pusher pusher, @Nullable Broker broker, DeliveryContext core) {
  Target open(Destination destination) {
    if (destination.target() instanceof TargetSettings.Http http) {
      return pusher.open(
          new Pusher.Endpoint(
              destination.app(),
              destination.subscription(),
              http,
              destination.ownerId(),
              destination.privateAddresses(),
              destination.setByClient(),
              () -> destination.secrets().at(core.store().now())));
    }
    if (broker != null && destination.target() instanceof TargetSettings.Amqp amqp) {
      return broker.open(destination.app(), destination.subscription(), amqp);
    }
    return new NoBroker();
  }

  /** All that a target is opened from, so that it is opened anew only when some of it changes. */
  record Destination(
      String app,
      String subscription,
      TargetSettings target,
      long ownerId,
      boolean privateAddresses,
      boolean setByClient,
      boolean client,
      SubscriptionRow.Secrets secrets) {
    static Destination of(AppView app, SubscriptionRow subscription) {
      return new Destination(
          app.name(),
          subscription.name(),
          subscription.settings().target(),
          subscription.ownerId(),
          Access.mayReachPrivate(app, subscription.targetSetBy()),
          Access.isClientKey(app, subscription.targetSetBy()),
          Access.isClients(app, subscription),
          subscription.secrets());
    }
  }

  private static final class NoBroker implements Target {
    @Override
    public CompletionStage<Outcome> send(Delivery delivery) {
      return CompletableFuture.completedFuture(
          new Outcome.Unavailable("this node has no broker: squirrel.mq is embedded"));
    }

    @Override
    public void close() {}
  }
}
