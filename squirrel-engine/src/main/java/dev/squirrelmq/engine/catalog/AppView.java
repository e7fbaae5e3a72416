package dev.squirrelmq.engine.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Source;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.KeyRow;
import dev.squirrelmq.engine.spi.store.SecretPath;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One version of all that is set up in an app. It never changes, but is replaced whole. */
public final class AppView {
  private final AppRow row;
  private final Map<Long, Grant> grants = new HashMap<>();
  private final NavigableMap<String, KeyRow> keys = new TreeMap<>();
  private final Map<Long, SubscriptionRow> subscriptionsById;
  private final NavigableMap<String, SubscriptionRow> subscriptions;
  private final NavigableMap<String, Source> sources = new TreeMap<>();
  private final Map<String, SecretPath> secretPaths;
  private volatile @Nullable Router router;

  private AppView(AppRow row, Tables tables, @Nullable AppView known) {
    this.row = row;
    for (KeyRow key : tables.keys().of(row.id())) {
      Grant before = known == null ? null : known.grant(key.id());
      grants.put(key.id(), before != null && before.key().equals(key) ? before : Grant.of(key));
      if (!key.deleted()) {
        keys.put(key.name(), key);
      }
    }
    tables.sources().of(row.id()).forEach(source -> sources.put(source.name(), source));
    secretPaths = sources.isEmpty() ? Map.of() : tables.sources().secretPaths(row.id());
    subscriptionsById = known == null ? new HashMap<>() : new HashMap<>(known.subscriptionsById);
    subscriptions = known == null ? new TreeMap<>() : new TreeMap<>(known.subscriptions);
    tables
        .subscriptions()
        .changedSince(row.id(), known == null ? 0 : known.configVersion())
        .forEach(this::apply);
  }

  /** Reads an app, but of its subscriptions only those that changed since a known view. */
  public static Optional<AppView> read(Tables tables, long appId, @Nullable AppView known) {
    return tables
        .apps()
        .find(appId)
        .map(
            row ->
                new AppView(
                    row,
                    tables,
                    known != null && known.configVersion() >= row.prunedVersion() ? known : null));
  }

  public AppRow row() {
    return row;
  }

  public long id() {
    return row.id();
  }

  /** How long the app keeps a finished message. */
  public Duration retention(Duration nodeRetention) {
    return requireNonNullElse(row.settings().retention(), nodeRetention);
  }

  public String name() {
    return row.name();
  }

  public long configVersion() {
    return row.configVersion();
  }

  /** A key by its id, also if it is deleted but still owns subscriptions. */
  public @Nullable Grant grant(long keyId) {
    return grants.get(keyId);
  }

  public NavigableMap<String, KeyRow> keys() {
    return Collections.unmodifiableNavigableMap(keys);
  }

  public @Nullable SubscriptionRow subscription(long id) {
    return subscriptionsById.get(id);
  }

  public NavigableMap<String, SubscriptionRow> subscriptions() {
    return Collections.unmodifiableNavigableMap(subscriptions);
  }

  public NavigableMap<String, Source> sources() {
    return Collections.unmodifiableNavigableMap(sources);
  }

  public @Nullable SecretPath secretPath(String source) {
    return secretPaths.get(source);
  }

  /** Built when first needed, so that setting up many subscriptions in a row stays cheap. */
  public Router router() {
    Router built = router;
    if (built == null) {
      built = new Router(subscriptions.values());
      router = built;
    }
    return built;
  }

  /** How many subscriptions a topic matched when it was last routed, or 0. It computes nothing. */
  public int knownFanOut(String topic) {
    Router built = router;
    return built == null ? 0 : built.knownMatches(topic);
  }

  private void apply(SubscriptionRow changed) {
    if (changed.deleted()) {
      SubscriptionRow before = subscriptionsById.remove(changed.id());
      if (before != null) {
        subscriptions.remove(before.name(), before);
      }
    } else {
      subscriptionsById.put(changed.id(), changed);
      subscriptions.put(changed.name(), changed);
    }
  }
}
