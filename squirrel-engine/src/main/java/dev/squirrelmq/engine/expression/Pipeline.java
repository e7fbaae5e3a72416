package dev.squirrelmq.engine.expression;

import dev.squirrelmq.Key;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Grant;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import org.jspecify.annotations.Nullable;

/**
 * The expressions between a stored message and its reader: first those of a client key, and then
 * those of a subscription, which see only what the key's have left.
 *
 * @param party the client key, or else the app, whose share of the processor is used
 * @param delivers whether it leads to a subscription's target, which gets every test message
 */
public record Pipeline(
    long party, boolean forClient, Step ofKey, Step ofSubscription, boolean delivers) {
  /** What a subscription's target gets. */
  public static Pipeline of(AppView app, SubscriptionRow subscription) {
    Pipeline key = ofKey(app, subscription.ownerId());
    return new Pipeline(
        key.party, key.forClient, key.ofKey, Step.of(subscription.settings()), true);
  }

  /** What a caller reads. */
  public static Pipeline ofCaller(Access access) {
    return ofKey(access.app(), access.caller().keyId());
  }

  public static Pipeline ofKey(AppView app, long keyId) {
    Grant grant = app.grant(keyId);
    return grant == null || !grant.isClient()
        ? new Pipeline(app.id(), false, Step.NONE, Step.NONE, false)
        : new Pipeline(keyId, true, Step.of(grant.key().settings()), Step.NONE, false);
  }

  public Pipeline then(Step next) {
    return new Pipeline(party, forClient, ofKey, next, false);
  }

  public boolean isEmpty() {
    return ofKey.isEmpty() && ofSubscription.isEmpty();
  }

  public boolean filters() {
    return ofKey.when() != null || ofSubscription.when() != null;
  }

  /**
   * Whether the key's expressions apply. They spare what the key has published itself. A
   * dead-letter copy may bear the key's name, but its content is somebody else's.
   */
  public boolean keyAppliesTo(StoredMessage message) {
    return !ofKey.isEmpty()
        && (message.publisherId() != party || message.origin() == StoredMessage.Origin.DEAD_LETTER);
  }

  Step ofSubscription(StoredMessage message) {
    return delivers && message.origin() == StoredMessage.Origin.TEST
        ? new Step(null, ofSubscription.transform())
        : ofSubscription;
  }

  /** A filter and then a transform. Either may be missing. */
  public record Step(@Nullable String when, @Nullable String transform) {
    static final Step NONE = new Step(null, null);

    public static Step of(Key.Settings key) {
      return new Step(key.filter() == null ? null : key.filter().when(), key.transform());
    }

    public static Step of(SubscriptionSettings subscription) {
      SubscriptionSettings.Filter filter = subscription.filter();
      return new Step(filter == null ? null : filter.when(), subscription.transform());
    }

    public boolean isEmpty() {
      return when == null && transform == null;
    }
  }
}
