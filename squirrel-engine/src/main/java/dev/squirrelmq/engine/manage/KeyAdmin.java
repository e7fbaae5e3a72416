package dev.squirrelmq.engine.manage;

import dev.squirrelmq.Key;
import dev.squirrelmq.Keys;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import dev.squirrelmq.engine.access.Access;
import dev.squirrelmq.engine.access.Acting;
import dev.squirrelmq.engine.access.Secret;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.store.KeyRow;
import dev.squirrelmq.engine.store.SubscriptionRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An app's keys, for the admin and owners. */
public record KeyAdmin(Acting acting, Transports transports) implements Keys {
  private static final String ACTION = "manage keys";
  private static final int MOST_KEYS = 10_000;
  private static final Duration DEFAULT_GRACE = Duration.ofHours(1);

  @Override
  public Saved<Key> put(String name, Key.Settings settings, @Nullable String ifVersion) {
    Saved<Key> saved =
        acting.change(
            (ledger, access) -> {
              KeyRow before = access.requireOwner(ACTION).app().keys().get(name);
              Rules.name("key", name);
              if (name.equalsIgnoreCase(Key.ADMIN)) {
                throw Rules.broken("key", name, "is the admin's name, which no key may have");
              }
              Named.requireVersion(before == null ? null : before.version(), ifVersion);
              access.requireMayGrant(before, settings);
              if (before == null) {
                return new Saved<>(create(ledger, name, settings), true);
              }
              if (!before.settings().equals(settings)) {
                ledger.reconfigure(
                    (tables, version) -> tables.keys().put(before.with(settings, version)));
              }
              return new Saved<>(view(find(ledger.app(), name), null), false);
            });
    if (!saved.created()) {
      transports.awaitArranged(acting.caller().app());
    }
    acting.audit(saved.created() ? "created the key" : "changed the key", name);
    return saved;
  }

  @Override
  public Key get(String name) {
    return view(find(acting.access().requireOwner(ACTION).app(), name), null);
  }

  @Override
  public Page<Key> list(Paging paging) {
    return Named.page(
        acting.access().requireOwner(ACTION).app().keys(),
        paging,
        key -> true,
        rows -> rows.stream().map(row -> view(row, null)).toList());
  }

  @Override
  public void delete(String name, boolean force, @Nullable String ifVersion) {
    acting.change(
        (ledger, access) -> {
          KeyRow key = find(access.requireOwner(ACTION).app(), name);
          Named.requireVersion(key.version(), ifVersion);
          List<SubscriptionRow> dependent =
              ledger.app().subscriptions().values().stream()
                  .filter(subscription -> subscription.dependsOn(key.id()))
                  .toList();
          ledger.reconfigure(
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
          return key;
        });
    transports.awaitArranged(acting.caller().app());
    acting.audit("deleted the key", name);
  }

  @Override
  public Key rotate(String name, @Nullable Duration grace) {
    String token = Secret.newToken();
    KeyRow rotated =
        acting.change(
            (ledger, access) -> {
              KeyRow key = find(access.requireOwner(ACTION).app(), name);
              access.requireMayRotate(key);
              KeyRow changed =
                  key.rotated(
                      Secret.hash(token), Named.graceEnd(grace, DEFAULT_GRACE, ledger.now()));
              ledger.reconfigure((tables, version) -> tables.keys().put(changed));
              return changed;
            });
    acting.audit("rotated the key", name);
    return view(rotated, token);
  }

  @Override
  public String amqpCredentials(String name) {
    AppView app = acting.access().requireOwner(ACTION).app();
    KeyRow key = find(app, name);
    Access.ofKey(app, key.id()).requireOwner("have broker credentials");
    String uri = transports.requireBroker("amqp-credentials").credentials(app.name(), key.id());
    acting.audit("made broker credentials for the key", name);
    return uri;
  }

  private static Key create(Ledger ledger, String name, Key.Settings settings) {
    Named.requireRoom(ledger.app().keys().size(), MOST_KEYS, "keys");
    String token = Secret.newToken();
    ledger.reconfigure(
        (tables, id) ->
            tables
                .keys()
                .put(
                    new KeyRow(
                        id,
                        ledger.app().id(),
                        name,
                        settings,
                        id,
                        ledger.now(),
                        Secret.hash(token),
                        null,
                        0,
                        false)));
    return view(find(ledger.app(), name), token);
  }

  private static KeyRow find(AppView app, String name) {
    return Named.find(app.keys(), "key", name);
  }

  private static Key view(KeyRow row, @Nullable String token) {
    return new Key(
        row.name(),
        row.settings(),
        Long.toString(row.version()),
        Instant.ofEpochMilli(row.createdAt()),
        token);
  }
}
