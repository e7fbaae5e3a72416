package dev.squirrelmq.engine.tx;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.AttemptRow;
import dev.squirrelmq.engine.spi.store.BucketRow;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.CounterTable;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.OrderKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One app within one transaction. The app is locked, so work reads and changes it as if it were
 * alone, on any database and with any number of nodes.
 */
public final class AppTransaction {
  private final Tables tables;
  private final AppState opening;
  private final long now;
  private final Ids ids;
  private final InFlight inFlight;
  private final NewMessages messages;
  private final RowCache<DeliveryKey, Pending> pending;
  private final RowCache<DeliveryKey, Finished> finished;
  private final RowCache<OrderKey.Name, OrderKey> orderKeys;
  private final RowCache<Long, BucketRow> allowances;
  private final Leases leases;
  private final List<AttemptRow> attempts = new ArrayList<>();
  private final Map<Long, SubscriptionChanges> allChanges = new HashMap<>();
  private final Map<Class<?>, Object> parts = new LinkedHashMap<>();
  private AppView app;
  private boolean appDeleted;
  private long configVersion;
  private long lastId;
  private long published;
  private long scheduled;
  private long scheduledAt = Pending.NEVER;

  AppTransaction(Tables tables, AppState state, AppView app, long now, Ids ids, InFlight inFlight) {
    this.tables = tables;
    this.opening = state;
    this.app = app;
    this.now = now;
    this.ids = ids;
    this.inFlight = inFlight;
    this.configVersion = state.configVersion();
    this.lastId = state.lastId();
    this.messages = new NewMessages(tables.messages(), state.id());
    this.pending = new RowCache<>(tables.pending());
    this.leases = new Leases(tables.pending(), pending, this::changes, now);
    this.finished = new RowCache<>(tables.finished());
    this.orderKeys = new RowCache<>(tables.orderKeys());
    this.allowances = new RowCache<>(tables.allowances());
  }

  public AppView app() {
    return app;
  }

  public long now() {
    return now;
  }

  public InFlight inFlight() {
    return inFlight;
  }

  public NewMessages messages() {
    return messages;
  }

  /** For reading; change pending deliveries with {@link #setPending}. */
  public RowCache<DeliveryKey, Pending> pending() {
    return pending;
  }

  public RowCache<DeliveryKey, Finished> finished() {
    return finished;
  }

  public RowCache<OrderKey.Name, OrderKey> orderKeys() {
    return orderKeys;
  }

  public RowCache<Long, BucketRow> allowances() {
    return allowances;
  }

  /** The tables, with every change so far written to them. */
  public Tables tables() {
    messages.flush();
    pending.flush();
    finished.flush();
    orderKeys.flush();
    allowances.flush();
    tables.finished().addAttempts(attempts);
    attempts.clear();
    return tables;
  }

  /** The counters as they were before this transaction. */
  public CounterTable openingCounters() {
    return tables.counters();
  }

  /** A subscription's figures with this transaction's changes so far. */
  public Counter.Counts counts(Counter opening) {
    SubscriptionChanges changes = allChanges.get(opening.subscriptionId());
    return changes == null ? opening.counts() : opening.counts().plus(changes.counts());
  }

  /** Writes the pending deliveries out, and frees the memory that they took. */
  public void spill() {
    tables();
    pending.forget();
  }

  /** Removes finished deliveries and messages directly, past what has been read so far. */
  public void rewrite(Consumer<Tables> change) {
    change.accept(tables());
    messages.forget();
    finished.forget();
  }

  /** Changes the states and due times of messages. */
  public void move(List<MessageTable.Move> moves) {
    messages.flush();
    tables.messages().move(app.id(), moves, now);
    messages.forget();
  }

  /** Makes those routed that are still scheduled as given, and returns their ids. */
  public Set<Long> unschedule(List<StoredMessage> due) {
    messages.forget();
    return new HashSet<>(tables.schedule().take(app.id(), due));
  }

  /** The one instance of a rule's state for this transaction. */
  public <T> T part(Class<T> type, Function<AppTransaction, T> create) {
    Object part = parts.get(type);
    if (part == null) {
      part = create.apply(this);
      parts.put(type, part);
    }
    return type.cast(part);
  }

  public long newId() {
    return newIdAbove(0);
  }

  public long newIdAbove(long floor) {
    lastId = ids.next(now, Math.max(lastId, floor));
    return lastId;
  }

  public SubscriptionChanges changes(long subscriptionId) {
    return allChanges.computeIfAbsent(subscriptionId, SubscriptionChanges::new);
  }

  public Collection<SubscriptionChanges> allChanges() {
    return allChanges.values();
  }

  /**
   * Adds, changes or, with null, removes a pending delivery.
   *
   * @param message given if it is at hand, so that the delivery can be sent without a read
   */
  public void setPending(
      DeliveryKey key, @Nullable Pending delivery, @Nullable WholeMessage message) {
    Pending before = pending.set(key, delivery);
    SubscriptionChanges changes = changes(key.subscriptionId());
    changes.count(DeliveryState.PENDING, (delivery == null ? 0 : 1) - (before == null ? 0 : 1));
    changes.record(key.messageId(), before, delivery, message);
  }

  public void setPending(Pending delivery) {
    setPending(delivery.key(), delivery, null);
  }

  public Leases leases() {
    return leases;
  }

  public void addAttempt(AttemptRow attempt) {
    attempts.add(attempt);
  }

  public void countPublished() {
    published++;
  }

  public long scheduled() {
    return opening.scheduled() + scheduled;
  }

  public void countScheduled(long number) {
    scheduled += number;
  }

  public void scheduleNoLaterThan(long time) {
    scheduledAt = Math.min(scheduledAt, time);
  }

  /** Changes what is set up, under a new version that the change is given. */
  public void reconfigure(BiConsumer<Tables, Long> change) {
    configVersion = newId();
    change.accept(tables, configVersion);
    tables.apps().save(state());
    Optional<AppView> changed = AppView.read(tables, app.id(), app);
    appDeleted = changed.isEmpty();
    app = changed.orElse(app);
  }

  boolean appDeleted() {
    return appDeleted;
  }

  void finishDeferred() {
    // Finishing one part can give another more to do.
    boolean busy = !appDeleted;
    while (busy) {
      busy = false;
      for (Object part : List.copyOf(parts.values())) {
        busy |= part instanceof Deferred deferred && deferred.finish();
      }
    }
  }

  Commit close() {
    finishDeferred();
    tables()
        .counters()
        .add(
            allChanges.values().stream()
                .filter(SubscriptionChanges::changesCounter)
                .map(this::counterChange)
                .toList());
    if (!state().equals(opening)) {
      tables.apps().save(state());
    }
    return new Commit(
        app,
        configVersion != opening.configVersion(),
        appDeleted,
        published,
        scheduledAt,
        allChanges.values());
  }

  private CounterTable.Change counterChange(SubscriptionChanges changes) {
    SubscriptionRow subscription = app.subscription(changes.subscriptionId());
    return changes.counterChange(
        subscription != null && (subscription.isPull() || inFlight.count(subscription).isEmpty()),
        now);
  }

  private AppState state() {
    long idLead =
        lastId == opening.lastId()
            ? opening.idLead()
            : Math.max(opening.idLead(), Ids.timeOf(lastId) - now);
    return new AppState(
        opening.id(), configVersion, lastId, idLead, opening.published() + published, scheduled());
  }

  /** A {@link #part} that puts its work off to the end of the transaction, to do it in bulk. */
  public interface Deferred {
    /** Does what has been put off, and tells whether there was anything. */
    boolean finish();
  }
}
