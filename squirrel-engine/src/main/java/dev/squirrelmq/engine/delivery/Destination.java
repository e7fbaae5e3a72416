package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.util.function.LongSupplier;

/**
 * All that a target is opened from. The target is opened again only when some of it changes.
 *
 * @param client whether a client key owns the subscription
 */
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

  Endpoint toEndpoint(LongSupplier clock) {
    return new Endpoint(
        app,
        subscription,
        target,
        ownerId,
        privateAddresses,
        setByClient,
        () -> secrets.at(clock.getAsLong()));
  }
}
