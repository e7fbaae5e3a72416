package dev.squirrelmq.engine.auth;

import dev.squirrelmq.Key;
import dev.squirrelmq.Message;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Violation;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Grant;
import dev.squirrelmq.engine.catalog.Router;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.KeyRow;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one caller may do in one version of an app. */
public final class Access {
  private final AppView app;
  private final Caller caller;

  /** Null only for the admin and for sources, which may do everything. */
  private final @Nullable Grant grant;

  private Access(AppView app, Caller caller, @Nullable Grant grant) {
    this.app = app;
    this.caller = caller;
    this.grant = grant;
  }

  /** Refuses a key that has been deleted since its token was checked. */
  public static Access of(AppView app, Caller caller) {
    if (caller.isAdmin() || caller.isSource()) {
      return new Access(app, caller, null);
    }
    Grant grant = app.grant(caller.keyId());
    if (grant == null || grant.key().deleted()) {
      throw Tokens.invalidToken();
    }
    return new Access(app, caller, grant);
  }

  /**
   * The rights of a key that a subscription depends on, which outlast the key. An unknown key has
   * no rights.
   */
  public static Access ofKey(AppView app, long keyId) {
    if (keyId == Caller.ADMIN_ID) {
      return new Access(app, Caller.admin(app.name()), null);
    }
    Grant known = app.grant(keyId);
    Grant grant = known == null ? Grant.none(app.id(), keyId) : known;
    return new Access(app, new Caller(app.name(), keyId, grant.key().name()), grant);
  }

  /** The subscriptions that get a message now. */
  public static List<SubscriptionRow> receivers(
      AppView app, String topic, @Nullable String tenant, Map<String, String> headers) {
    List<SubscriptionRow> matches = app.router().match(topic);
    List<SubscriptionRow> receivers = new ArrayList<>(matches.size());
    for (SubscriptionRow subscription : matches) {
      if (receives(app, subscription, topic, tenant, headers)) {
        receivers.add(subscription);
      }
    }
    return receivers;
  }

  /** Whether a subscription whose patterns match the topic gets the message. */
  public static boolean receives(
      AppView app,
      SubscriptionRow subscription,
      String topic,
      @Nullable String tenant,
      Map<String, String> headers) {
    return Router.passes(subscription, tenant, headers)
        && ofKey(app, subscription.ownerId()).mayReceive(topic, tenant);
  }

  /** Whether a subscription is a third party's. */
  public static boolean isClients(AppView app, SubscriptionRow subscription) {
    return ofKey(app, subscription.ownerId()).isClient();
  }

  /** A message's headers, without what a third party must not see if it is for one. */
  public static Map<String, String> shownHeaders(StoredMessage message, boolean toClient) {
    if (!toClient
        || message.headers().keySet().stream().noneMatch(Message.LOG_CONTEXT::equalsIgnoreCase)) {
      return message.headers();
    }
    Map<String, String> shown = new LinkedHashMap<>(message.headers());
    shown.keySet().removeIf(Message.LOG_CONTEXT::equalsIgnoreCase);
    return shown;
  }

  /** The names of the headers that {@link #shownHeaders} leaves out. */
  public static Set<String> withheldHeaders(boolean toClient) {
    return toClient ? Set.of(Message.LOG_CONTEXT) : Set.of();
  }

  /** Whether a target that the given key has set may reach non-public addresses. */
  public static boolean mayReachPrivate(AppView app, long keyId) {
    Grant grant = app.grant(keyId);
    return keyId == Caller.ADMIN_ID || (grant != null && grant.key().settings().privateTargets());
  }

  public static boolean isClientKey(AppView app, long keyId) {
    Grant grant = app.grant(keyId);
    return grant != null && grant.isClient();
  }

  public static void requireAdmin(Caller caller) {
    if (!caller.isAdmin()) {
      throw forbidden("only the admin may manage apps");
    }
  }

  public AppView app() {
    return app;
  }

  public Caller caller() {
    return caller;
  }

  /** The key's settings without its expressions, which may tell what they hide. */
  public Key.Settings shownPermissions() {
    return permissions().withFilter(null).withTransform(null);
  }

  public Key.Settings permissions() {
    return grant == null
        ? new Key.Settings(Key.Role.OWNER, null, null, null, null, true)
        : grant.key().settings();
  }

  public boolean isClient() {
    return grant != null && grant.isClient();
  }

  public boolean isViewer() {
    return grant != null && grant.isViewer();
  }

  /** False for a viewer that may see no body, header or receiver's reply. */
  public boolean seesBodies() {
    return grant == null || !Objects.equals(grant.key().settings().bodies(), false);
  }

  /** Refuses a client or a viewer, which may not do what {@code action} says. */
  public Access requireOwner(String action) {
    if (isClient() || isViewer()) {
      throw forbidden("only the admin and owner keys may " + action);
    }
    return this;
  }

  /** Refuses a client key, which may not read what {@code action} says. */
  public Access requireOwnerOrViewer(String action) {
    if (isClient()) {
      throw forbidden("only the admin, owner keys and viewer keys may " + action);
    }
    return this;
  }

  /** Refuses a viewer. */
  public Access requireWriter() {
    if (isViewer()) {
      throw forbidden("a viewer may only read: it cannot change anything, publish or pull");
    }
    return this;
  }

  /** Refuses a viewer without bodies, which may not do what {@code action} says. */
  public Access requireBodies(String action) {
    if (!seesBodies()) {
      throw forbidden("a viewer whose bodies is false may not " + action);
    }
    return this;
  }

  /** Only the admin turns {@code privateTargets} on. */
  public void requireMayGrant(@Nullable KeyRow before, Key.Settings after) {
    if (after.privateTargets()
        && !caller.isAdmin()
        && (before == null || !before.settings().privateTargets())) {
      throw forbidden("only the admin may grant privateTargets");
    }
  }

  /** A key's token carries its rights, so it must not go to a caller that lacks them. */
  public void requireMayRotate(KeyRow key) {
    if (key.settings().privateTargets() && !mayReachPrivate(app, caller.keyId())) {
      throw forbidden(
          "the key "
              + Rules.quote(key.name())
              + " has privateTargets, so only the admin or a key that has it too may rotate it");
    }
  }

  /**
   * Whoever changes a target counts as having set it, and can then point it anywhere. So a client
   * key keeps another key's secrets only in a target that it leaves as it is.
   */
  public void requireMayKeepSecrets(SubscriptionRow subscription) {
    if (isClient() && subscription.targetSetBy() != caller.keyId()) {
      throw forbidden(
          "the target's secrets were set by another key, so they cannot be kept when it changes");
    }
  }

  public boolean mayPublish(String topic, @Nullable String tenant) {
    return !Rules.isReserved(topic)
        && (grant == null
            || !grant.isClient()
            || (grant.publish().matches(topic) && grant.allowsTenant(tenant)));
  }

  public void requirePublish(String topic, @Nullable String tenant) {
    requireTopic("topic", topic);
    requireTenant(tenant);
  }

  public void requireTenant(@Nullable String tenant) {
    if (grant != null && grant.isClient() && !grant.allowsTenant(tenant)) {
      throw forbidden(
              tenant == null
                  ? "tenant is required: this key is limited to its tenants"
                  : "tenant " + Rules.quote(tenant) + " is not among this key's tenants")
          .because(notPermitted("tenant", tenant == null ? "" : tenant));
    }
  }

  public void requireTopic(String field, String topic) {
    Rules.notReserved(field, topic);
    if (grant != null && grant.isClient() && !grant.publish().matches(topic)) {
      throw forbidden(
              field
                  + " "
                  + Rules.quote(topic)
                  + " matches none of the publish patterns of the key "
                  + Rules.quote(caller.name()))
          .because(notPermitted(field, topic));
    }
  }

  public void requireSubscribe(String pattern) {
    if (grant != null && grant.isClient() && !grant.subscribe().covers(pattern)) {
      throw forbidden(
              "topics "
                  + Rules.quote(pattern)
                  + " is not covered by the subscribe patterns of the key "
                  + Rules.quote(caller.name()))
          .because(notPermitted("topics", pattern));
    }
  }

  /** Squirrel's own events have no tenant. For those, ask {@link #mayReceiveEventsOf} too. */
  public boolean mayReceive(String topic, @Nullable String tenant) {
    return grant == null
        || !grant.isClient()
        || (grant.subscribe().matches(topic)
            && (grant.allowsTenant(tenant) || Rules.isReserved(topic)));
  }

  /** Whether it may get Squirrel's own events about the subscriptions that a key owns. */
  public boolean mayReceiveEventsOf(long ownerId) {
    return !isClient() || ownerId == caller.keyId();
  }

  /**
   * A dead-letter copy has the whole body. So a key with expressions must not be able to send one
   * to another client key, which might have none.
   */
  public boolean mayReceiveCopiesOf(long publisherId) {
    if (!isClient() || publisherId == caller.keyId() || publisherId <= Caller.ADMIN_ID) {
      return true;
    }
    Grant publisher = app.grant(publisherId);
    return publisher != null
        && publisher.key().settings().filter() == null
        && publisher.key().settings().transform() == null;
  }

  /** Whether the key has a filter, which may still hide the message of an unscreened delivery. */
  public boolean hasFilter() {
    return grant != null && grant.key().settings().filter() != null;
  }

  /** How many of a subscription's pending deliveries the caller may know of. */
  public long shownPending(Counter.Counts counts) {
    return hasFilter() ? counts.screened() : counts.pending();
  }

  /** Ids follow commit order within an app, and a key's id is drawn from the same line. */
  public long replaysAfterId() {
    return isClient() ? caller.keyId() : 0;
  }

  /** Null unless the caller is a client key. */
  public @Nullable Duration keepFor() {
    return grant == null ? null : grant.key().settings().keepFor();
  }

  public boolean sees(SubscriptionRow subscription) {
    return !isClient() || subscription.ownerId() == caller.keyId();
  }

  public boolean seesDeliveriesOf(long subscriptionId) {
    SubscriptionRow subscription = app.subscription(subscriptionId);
    return subscription == null ? !isClient() : sees(subscription);
  }

  /**
   * Whether it sees a message even if none of its subscriptions got it, and may cancel or move it.
   */
  public boolean controls(StoredMessage message) {
    return message.appId() == app.id() && (!isClient() || message.publisherId() == caller.keyId());
  }

  /** Whether it sees a message that was routed to the given subscriptions. */
  public boolean sees(StoredMessage message, Collection<Long> routedTo) {
    return controls(message)
        || (message.appId() == app.id() && routedTo.stream().anyMatch(this::seesDeliveriesOf));
  }

  public void requireControl(StoredMessage message) {
    if (!controls(message)) {
      throw forbidden(
          "only its publisher, an owner key or the admin may cancel or reschedule a message");
    }
  }

  /** In the order of their names. */
  public List<SubscriptionRow> subscriptions() {
    return app.subscriptions().values().stream().filter(this::sees).toList();
  }

  /** A subscription that the caller may use; another's looks like none. */
  public SubscriptionRow subscription(String name) {
    SubscriptionRow subscription = app.subscriptions().get(name);
    if (subscription == null || !sees(subscription)) {
      throw noSuchSubscription(name);
    }
    return subscription;
  }

  /** The same subscription in this version, unless it has been deleted or given away since. */
  public SubscriptionRow again(SubscriptionRow earlier) {
    SubscriptionRow subscription = subscription(earlier.name());
    if (subscription.id() != earlier.id()) {
      throw noSuchSubscription(earlier.name());
    }
    return subscription;
  }

  public static SquirrelException.NotFound noSuchSubscription(String name) {
    return new SquirrelException.NotFound(
        "subscription-not-found",
        "there is no subscription " + Rules.quote(name) + " that this token may use");
  }

  private static Violation notPermitted(String field, String value) {
    return Violation.of(field, "not-permitted", value);
  }

  private static SquirrelException.Forbidden forbidden(String detail) {
    return new SquirrelException.Forbidden("forbidden", detail);
  }
}
