package dev.squirrelmq.engine.observe;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.Event;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Meters for each app and subscription, up to a bound; the rest add up under one name. Counters
 * count what this node did. Gauges, except for open pulls, are read from the store when they are
 * asked for, and are the same on all nodes.
 */
final class SubscriptionMeters {
  private static final Logger LOG = LoggerFactory.getLogger(SubscriptionMeters.class);
  private static final int MOST_APPS = 200;
  private static final int MOST_SUBSCRIPTIONS = 1000;
  private static final String OTHERS = "_other";
  private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final MeterRegistry registry;
  private final Store store;
  private final Map<Long, Series> apps = new ConcurrentHashMap<>();
  private final Map<Long, Series> subscriptions = new ConcurrentHashMap<>();
  private final Map<Long, Integer> openPulls = new ConcurrentHashMap<>();
  private final Series otherApps;
  private final Series otherSubscriptions;
  private Map<Series, Levels> levels = Map.of();
  private long readAt = System.nanoTime() - FRESH_NANOS;

  SubscriptionMeters(MeterRegistry registry, Store store) {
    this.registry = registry;
    this.store = store;
    this.otherApps = appSeries(OTHERS);
    this.otherSubscriptions = subscriptionSeries(OTHERS, OTHERS);
  }

  void changed(Catalog.Change change) {
    change.removed().forEach(subscription -> retire(subscriptions.remove(subscription.id())));
    AppView app = change.after();
    if (app == null) {
      retire(apps.remove(requireNonNull(change.before()).id()));
      return;
    }
    if (apps.size() < MOST_APPS) {
      apps.computeIfAbsent(app.id(), id -> appSeries(app.name()));
    }
    for (SubscriptionRow subscription : change.changed()) {
      if (subscriptions.size() < MOST_SUBSCRIPTIONS) {
        subscriptions.computeIfAbsent(
            subscription.id(), id -> subscriptionSeries(app.name(), subscription.name()));
      }
    }
  }

  void count(Event.MessagesPublished event) {
    apps.getOrDefault(event.appId(), otherApps).done.addAndGet(event.count());
  }

  void count(Event.DeliveriesChanged event) {
    Series series = subscriptions.getOrDefault(event.subscriptionId(), otherSubscriptions);
    series.done.addAndGet(Math.max(0, event.counts().delivered()));
    series.failed.addAndGet(event.counts().failed());
  }

  void countOpenPulls(long subscriptionId, int change) {
    openPulls.merge(subscriptionId, change, (open, more) -> open + more == 0 ? null : open + more);
  }

  private Series appSeries(String app) {
    Series series = new Series(Tags.of("app", app));
    series.counter("squirrel.published", "Messages stored", series.done);
    series.gauge("squirrel.scheduled", "Messages that wait for their time", Levels::waiting);
    return series;
  }

  private Series subscriptionSeries(String app, String subscription) {
    Series series = new Series(Tags.of("app", app, "subscription", subscription));
    series.counter("squirrel.delivered", "Deliveries delivered or handed off", series.done);
    series.counter("squirrel.failed", "Failed attempts", series.failed);
    series.gauge("squirrel.backlog", "Pending deliveries", Levels::waiting);
    series.gauge(
        "squirrel.backlog.age.seconds", "Age of the oldest pending delivery", Levels::ageSeconds);
    series.gauge("squirrel.dead.letters", "Dead deliveries", Levels::dead);
    series.gauge("squirrel.backing.off", "1 while the receiver seems down", Levels::backingOff);
    series.meters.add(
        Gauge.builder("squirrel.pulls.open", this, meters -> meters.openPullsOf(series))
            .description("Pulls that wait on this node")
            .tags(series.tags)
            .register(registry));
    return series;
  }

  private double openPullsOf(Series series) {
    return openPulls.entrySet().stream()
        .filter(
            open -> series.equals(subscriptions.getOrDefault(open.getKey(), otherSubscriptions)))
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  private void retire(@Nullable Series series) {
    if (series != null) {
      series.meters.forEach(registry::remove);
    }
  }

  /** While the store is away, the gauges keep their last values. */
  private synchronized Levels levels(Series series) {
    if (System.nanoTime() - readAt >= FRESH_NANOS) {
      try {
        levels = store.read(this::readLevels);
      } catch (StoreException e) {
        LOG.debug("Gauges keep their last figures: {}", e.getMessage());
      }
      readAt = System.nanoTime();
    }
    return levels.getOrDefault(series, Levels.ZERO);
  }

  private Map<Series, Levels> readLevels(Tables tables) {
    Map<Series, Levels> read = new HashMap<>();
    tables
        .apps()
        .states()
        .forEach(
            app ->
                read.merge(
                    apps.getOrDefault(app.id(), otherApps),
                    new Levels(app.scheduled(), 0, 0, 0),
                    Levels::plus));
    List<Counter> busy = tables.counters().busy();
    Map<Long, Long> oldest =
        tables.counters().oldestPending(busy.stream().map(Counter::subscriptionId).toList());
    long now = store.now();
    for (Counter counter : busy) {
      double age = Math.max(0, now - oldest.getOrDefault(counter.subscriptionId(), now)) / 1000.0;
      Levels own =
          new Levels(
              counter.counts().pending(),
              counter.counts().dead(),
              counter.backingOff() ? 1 : 0,
              age);
      read.merge(
          subscriptions.getOrDefault(counter.subscriptionId(), otherSubscriptions),
          own,
          Levels::plus);
    }
    return read;
  }

  private record Levels(long waiting, long dead, long backingOff, double ageSeconds) {
    static final Levels ZERO = new Levels(0, 0, 0, 0);

    Levels plus(Levels other) {
      return new Levels(
          waiting + other.waiting,
          dead + other.dead,
          backingOff + other.backingOff,
          Math.max(ageSeconds, other.ageSeconds));
    }
  }

  private final class Series {
    final Tags tags;
    final AtomicLong done = new AtomicLong();
    final AtomicLong failed = new AtomicLong();
    final List<Meter> meters = new ArrayList<>();

    Series(Tags tags) {
      this.tags = tags;
    }

    void counter(String name, String description, AtomicLong count) {
      meters.add(
          FunctionCounter.builder(name, count, AtomicLong::doubleValue)
              .description(description)
              .tags(tags)
              .register(registry));
    }

    void gauge(String name, String description, ToDoubleFunction<Levels> level) {
      meters.add(
          Gauge.builder(name, this, series -> level.applyAsDouble(levels(series)))
              .description(description)
              .tags(tags)
              .register(registry));
    }
  }
}
