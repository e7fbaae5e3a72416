package dev.squirrelmq.engine.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Source;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.KeyRow;
import dev.squirrelmq.engine.spi.store.SecretPath;
import dev.squirrelmq.engine.spi.store.SourceTable;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One version of all that is set up in an app. It never changes, but is replaced whole. */
public final class AppView {
  private final AppRow row;
  private final Map<Long, Grant> grants = new HashMap<>();
  private final NavigableMap<String, KeyRow> keys = new TreeMap<>();
  private final Map<Long, SubscriptionRow> subscriptionsById;
  private final NavigableMap<String, SubscriptionRow> subscriptions;
  private final NavigableMap<String, Source> sources = new TreeMap<>();
  private final Map<String, SecretPath> secretPaths = new HashMap<>();
  private volatile @Nullable Router router;

  private AppView(
      AppRow row,
      @Nullable AppView known,
      List<KeyRow> allKeys,
      List<SourceTable.Row> allSources,
      List<SubscriptionRow> changed) {
    this.row = row;
    PersonRole.BUILT_IN_KEYS.forEach(grant -> grants.put(grant.key().id(), grant));
    for (KeyRow key : allKeys) {
      Grant before = known == null ? null : known.grant(key.id());
      grants.put(key.id(), before != null && before.key().equals(key) ? before : Grant.of(key));
      if (!key.deleted()) {
        keys.put(key.name(), key);
      }
    }
    for (SourceTable.Row stored : allSources) {
      sources.put(stored.source().name(), stored.source());
      if (stored.secretPath() != null) {
        secretPaths.put(stored.source().name(), stored.secretPath());
      }
    }
    subscriptionsById = known == null ? new HashMap<>() : new HashMap<>(known.subscriptionsById);
    subscriptions = known == null ? new TreeMap<>() : new TreeMap<>(known.subscriptions);
    changed.forEach(this::apply);
  }

  /** Reads an app, but of its subscriptions only those that changed since a known view. */
  public static Optional<AppView> read(Tables tables, long appId, @Nullable AppView known) {
    return readAll(tables, List.of(appId), id -> known).stream().findFirst();
  }

  /** The same for many apps, with one statement for each table. Deleted apps are left out. */
  static List<AppView> readAll(
      Tables tables, List<Long> appIds, LongFunction<@Nullable AppView> known) {
    List<AppRow> rows = tables.apps().find(appIds);
    Map<Long, AppView> bases = new HashMap<>();
    Map<Long, Long> versions = new HashMap<>();
    for (AppRow row : rows) {
      AppView base = known.apply(row.id());
      versions.put(row.id(), 0L);
      if (base != null && base.configVersion() >= row.prunedVersion()) {
        bases.put(row.id(), base);
        versions.put(row.id(), base.configVersion());
      }
    }
    Map<Long, List<KeyRow>> keys = tables.keys().of(versions.keySet());
    Map<Long, List<SourceTable.Row>> sources = tables.sources().of(versions.keySet());
    Map<Long, List<SubscriptionRow>> changed = tables.subscriptions().changedSince(versions);
    return rows.stream()
        .map(
            row ->
                new AppView(
                    row,
                    bases.get(row.id()),
                    keys.getOrDefault(row.id(), List.of()),
                    sources.getOrDefault(row.id(), List.of()),
                    changed.getOrDefault(row.id(), List.of())))
        .toList();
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
