package dev.squirrelmq.engine.catalog;

import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The latest view of each app that this node knows. Writes never go by an outdated one: the writer
 * compares versions under the app's lock.
 */
public final class Catalog {
  private final Store store;
  private final Executor readers;
  private final Map<Long, AppView> byId = new ConcurrentHashMap<>();
  private final Map<String, AppView> byName = new ConcurrentHashMap<>();
  private final Set<Long> deleted = new HashSet<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable CompletableFuture<Void>> nextRefresh =
      new AtomicReference<>();

  public Catalog(Store store, Executor readers) {
    this.store = store;
    this.readers = readers;
  }

  public void addListener(Listener listener) {
    listeners.add(listener);
  }

  public @Nullable AppView app(long id) {
    return byId.get(id);
  }

  public @Nullable AppView app(String name) {
    return byName.get(name);
  }

  public Collection<AppView> apps() {
    return Collections.unmodifiableCollection(byId.values());
  }

  /** An app with every change that any node has made so far. It may block. */
  public AppView current(String name) {
    if (store.cluster().isPresent()) {
      AppView known = byName.get(name);
      Optional<AppState> state =
          store.read(
              tables -> {
                Optional<AppState> found = tables.apps().state(name);
                catchUp(tables, found.stream().toList());
                return found;
              });
      if (state.isEmpty() && known != null) {
        remove(known.id());
      }
    }
    return known(name);
  }

  /** An app as this node knows it. */
  public AppView known(String name) {
    AppView app = byName.get(name);
    if (app == null) {
      throw noSuchApp(name);
    }
    return app;
  }

  public static SquirrelException.NotFound noSuchApp(String name) {
    return new SquirrelException.NotFound("app-not-found", "there is no app " + Rules.quote(name));
  }

  /**
   * Starts a call that depends on what is set up. If it finds something missing, which another node
   * may have just made, it is started once more after a refresh.
   */
  public <T> CompletableFuture<T> withLatest(Supplier<CompletableFuture<T>> call) {
    try {
      return call.get();
    } catch (SquirrelException.NotFound | SquirrelException.Unauthenticated e) {
      return store.cluster().isPresent()
          ? refreshSoon().thenCompose(done -> call.get())
          : CompletableFuture.failedFuture(e);
    } catch (SquirrelException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** Reads what has changed in any app, and returns the apps' states. */
  public List<AppState> refresh() {
    Set<Long> gone = new HashSet<>(byId.keySet());
    List<AppState> states =
        store.read(
            tables -> {
              List<AppState> all = tables.apps().states();
              catchUp(tables, all);
              return all;
            });
    states.forEach(app -> gone.remove(app.id()));
    gone.forEach(this::remove);
    return states;
  }

  /** Completes after a refresh that starts after this call. Callers at one time share one. */
  public CompletableFuture<Void> refreshSoon() {
    CompletableFuture<Void> fresh = new CompletableFuture<>();
    CompletableFuture<Void> waiting = nextRefresh.compareAndExchange(null, fresh);
    if (waiting != null) {
      return waiting;
    }
    readers.execute(
        () -> {
          nextRefresh.set(null);
          try {
            refresh();
            fresh.complete(null);
          } catch (RuntimeException | Error e) {
            fresh.completeExceptionally(StoreException.forCaller(e));
          }
        });
    return fresh;
  }

  /** Puts a committed view in place, unless a later one is there. */
  public synchronized void install(AppView view) {
    AppView before = byId.get(view.id());
    AppView namesake = byName.get(view.name());
    if (deleted.contains(view.id())
        || (namesake != null && namesake.configVersion() >= view.configVersion())) {
      return;
    }
    if (namesake != null && namesake.id() != view.id()) {
      remove(namesake.id());
    }
    byId.put(view.id(), view);
    byName.put(view.name(), view);
    listeners.forEach(listener -> listener.changed(new Change(before, view)));
  }

  public synchronized void remove(long appId) {
    // A slow reader must not bring it back.
    deleted.add(appId);
    AppView before = byId.remove(appId);
    if (before != null) {
      byName.remove(before.name(), before);
      listeners.forEach(listener -> listener.changed(new Change(before, null)));
    }
  }

  private void catchUp(Tables tables, List<AppState> apps) {
    List<Long> outdated = apps.stream().filter(this::isOutdated).map(AppState::id).toList();
    AppView.readAll(tables, outdated, byId::get).forEach(this::install);
  }

  private boolean isOutdated(AppState app) {
    AppView known = byId.get(app.id());
    return known == null || known.configVersion() < app.configVersion();
  }

  /** Hears of each change, one at a time. It must not block. */
  public interface Listener {
    void changed(Change change);
  }

  /** An app's view before and after; null where the app does not exist. */
  public record Change(@Nullable AppView before, @Nullable AppView after) {
    /** The subscriptions that no longer exist. */
    public List<SubscriptionRow> removed() {
      return before == null
          ? List.of()
          : before.subscriptions().values().stream()
              .filter(
                  subscription -> after == null || after.subscription(subscription.id()) == null)
              .toList();
    }

    /** The subscriptions that are new or changed, or whose owner or target's key has changed. */
    public List<SubscriptionRow> changed() {
      return after == null
          ? List.of()
          : after.subscriptions().values().stream().filter(this::differs).toList();
    }

    private boolean differs(SubscriptionRow subscription) {
      SubscriptionRow old = before == null ? null : before.subscription(subscription.id());
      return before == null
          || after == null
          || old == null
          || old.version() != subscription.version()
          || !Objects.equals(
              before.grant(subscription.ownerId()), after.grant(subscription.ownerId()))
          || !Objects.equals(
              before.grant(subscription.targetSetBy()), after.grant(subscription.targetSetBy()));
    }
  }
}
