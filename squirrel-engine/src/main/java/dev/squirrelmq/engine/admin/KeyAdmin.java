package dev.squirrelmq.engine.admin;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.Key;
import dev.squirrelmq.Keys;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.audit.AuditTrail;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Secret;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.rules.Alerts;
import dev.squirrelmq.engine.spi.store.AlertRow;
import dev.squirrelmq.engine.spi.store.KeyRow;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An app's keys, for the admin and owners. */
public record KeyAdmin(CallerScope scope, Connectors connectors) implements Keys {
  private static final String ACTION = "manage keys";
  private static final String READING = "read keys";
  private static final String KEY_DELETED = "its key was deleted";
  private static final int MOST_KEYS = 10_000;
  private static final Duration DEFAULT_GRACE = Duration.ofHours(1);

  @Override
  public Saved<Key> put(String name, Key.Settings settings, @Nullable String ifVersion) {
    Pipeline.Step expressions = Pipeline.Step.of(settings);
    if (!expressions.isEmpty()) {
      scope
          .evaluator()
          .check(scope.access().requireOwner(ACTION).app().id(), "filter.when", expressions);
    }
    Saved<Key> saved =
        scope.change(
            (tx, access) -> {
              KeyRow before = access.requireOwner(ACTION).app().keys().get(name);
              Rules.name("key", name);
              if (name.equalsIgnoreCase(Key.ADMIN)) {
                throw Rules.broken("key", name, "is the admin's name, which no key may have");
              }
              NamedResources.requireVersion(before == null ? null : before.version(), ifVersion);
              access.requireMayGrant(before, settings);
              if (before == null) {
                Key created = create(tx, name, settings);
                new SettingsAudit(tx, access).key(name, null, settings);
                return new Saved<>(created, true);
              }
              requireMayBecomeViewer(tx.app(), before, settings);
              if (!before.settings().equals(settings)) {
                tx.reconfigure(
                    (tables, version) -> tables.keys().put(before.with(settings, version)));
                new SettingsAudit(tx, access).key(name, before.settings(), settings);
              }
              return new Saved<>(view(find(tx.app(), name), null), false);
            });
    if (!saved.created()) {
      connectors.awaitArranged(scope.caller().app());
    }
    scope.audit(saved.created() ? "created the key" : "changed the key", name);
    return saved;
  }

  @Override
  public Key get(String name) {
    return view(find(scope.access().requireOwnerOrViewer(READING).app(), name), null);
  }

  @Override
  public Page<Key> list(Paging paging) {
    return NamedResources.page(
        scope.access().requireOwnerOrViewer(READING).app().keys(),
        paging,
        key -> true,
        rows -> rows.stream().map(row -> view(row, null)).toList());
  }

  @Override
  public void delete(String name, boolean force, @Nullable String ifVersion) {
    scope.change(
        (tx, access) -> {
          KeyRow key = find(access.requireOwner(ACTION).app(), name);
          NamedResources.requireVersion(key.version(), ifVersion);
          List<SubscriptionRow> dependent =
              tx.app().subscriptions().values().stream()
                  .filter(subscription -> subscription.dependsOn(key.id()))
                  .toList();
          tx.reconfigure(
              (tables, version) -> {
                dependent.stream()
                    .filter(subscription -> subscription.ownerId() == key.id())
                    .forEach(
                        subscription ->
                            tables.subscriptions().put(subscription.withPaused(true, version)));
                if (dependent.isEmpty()) {
                  tables.keys().remove(key.id());
                } else {
                  tables.keys().put(key.asDeleted());
                }
              });
          new SettingsAudit(tx, access).key(name, key.settings(), null);
          for (SubscriptionRow subscription : dependent) {
            if (subscription.ownerId() == key.id() && !subscription.paused()) {
              new Alerts(tx).raise(AlertRow.Kind.PAUSED, subscription.id(), KEY_DELETED);
              AuditTrail.of(tx, access)
                  .recordPaused(
                      AuditEntry.Kind.SUBSCRIPTION, subscription.name(), true, KEY_DELETED);
            }
          }
          return key;
        });
    connectors.awaitArranged(scope.caller().app());
    scope.audit("deleted the key", name);
  }

  @Override
  public Key rotate(String name, @Nullable Duration grace) {
    String token = Secret.newToken();
    KeyRow rotated =
        scope.change(
            (tx, access) -> {
              KeyRow key = find(access.requireOwner(ACTION).app(), name);
              access.requireMayRotate(key);
              KeyRow changed =
                  key.rotated(
                      Secret.hash(token), NamedResources.graceEnd(grace, DEFAULT_GRACE, tx.now()));
              tx.reconfigure((tables, version) -> tables.keys().put(changed));
              AuditTrail.of(tx, access).recordRotation(AuditEntry.Kind.KEY, name, "token");
              return changed;
            });
    scope.audit("rotated the key", name);
    return view(rotated, token);
  }

  @Override
  public String amqpCredentials(String name) {
    AppView app = scope.access().requireOwner(ACTION).app();
    KeyRow key = find(app, name);
    Access.ofKey(app, key.id()).requireOwner("have broker credentials");
    String uri = connectors.credentials(app.name(), key.id());
    scope.change(
        (tx, access) ->
            AuditTrail.of(tx, access)
                .record(AuditEntry.Kind.KEY, name, "amqp-credentials", Map.of()));
    scope.audit("made broker credentials for the key", name);
    return uri;
  }

  private Key create(AppTransaction tx, String name, Key.Settings settings) {
    NamedResources.requireRoom(tx.app().keys().size(), MOST_KEYS, "keys");
    String token = Secret.newToken();
    tx.reconfigure(
        (tables, id) ->
            tables
                .keys()
                .put(
                    new KeyRow(
                        id,
                        tx.app().id(),
                        name,
                        settings,
                        id,
                        tx.now(),
                        Secret.hash(token),
                        null,
                        0,
                        false)));
    return view(find(tx.app(), name), token);
  }

  /** A client's subscriptions would lose their limits, and go on pushing bodies to the viewer. */
  private static void requireMayBecomeViewer(AppView app, KeyRow before, Key.Settings after) {
    if (before.settings().role() == Key.Role.CLIENT
        && after.role() == Key.Role.VIEWER
        && !Access.ofKey(app, before.id()).subscriptions().isEmpty()) {
      throw new SquirrelException.Conflict(
          "owns-subscriptions",
          "a client key that owns subscriptions cannot become a viewer; delete them, or give them another owner");
    }
  }

  private static KeyRow find(AppView app, String name) {
    return NamedResources.find(app.keys(), "key", name);
  }

  private Key view(KeyRow row, @Nullable String token) {
    return new Key(
        row.name(),
        row.settings(),
        Long.toString(row.version()),
        Instant.ofEpochMilli(row.createdAt()),
        token,
        NamedResources.graceUntil(row.oldTokenUntil(), scope.store().now()));
  }
}
