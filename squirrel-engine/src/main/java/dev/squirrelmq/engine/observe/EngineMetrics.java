package dev.squirrelmq.engine.observe;

import dev.squirrelmq.Futures;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.tx.Event;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** This node's meters. */
public final class EngineMetrics implements Catalog.Listener {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, 30_000, 300_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final Timer publishes;
  private final Timer attempts;
  private final Timer waits;
  private final SubscriptionMeters subscriptions;

  public EngineMetrics(MeterRegistry registry, Store store) {
    this.registry = registry;
    this.publishes =
        timer("squirrel.publish.duration", "From taking a publish in until it is durable");
    this.attempts =
        timer(
            "squirrel.attempt.duration", "From sending to a push or broker target until its reply");
    this.waits =
        timer("squirrel.delivery.wait", "From publishing, or falling due, until the first attempt");
    this.subscriptions = new SubscriptionMeters(registry, store);
    Gauge.builder("squirrel.store.size.bytes", store, EngineMetrics::size)
        .description("What the store takes on its disk")
        .register(registry);
    if (store.room().isPresent()) {
      Gauge.builder("squirrel.store.free.bytes", store, measured -> measured.room().orElseThrow())
          .description("Free space on the store's disk, and in its file")
          .register(registry);
    }
  }

  public void published(long nanos, @Nullable Throwable failure) {
    if (failure == null) {
      publishes.record(nanos, TimeUnit.NANOSECONDS);
    } else if (Futures.cause(failure) instanceof SquirrelException refusal) {
      registry.counter("squirrel.publish.refused", "code", refusal.code()).increment();
    }
  }

  public void attempted(long nanos) {
    attempts.record(nanos, TimeUnit.NANOSECONDS);
  }

  public void handedOut(Pending delivery, long now) {
    if (delivery.tries().turn() == 0) {
      waits.record(Math.max(0, now - delivery.owedSince()), TimeUnit.MILLISECONDS);
    }
  }

  public void countOpenPulls(long subscriptionId, int change) {
    subscriptions.countOpenPulls(subscriptionId, change);
  }

  public void count(Event.MessagesPublished event) {
    subscriptions.count(event);
  }

  public void count(Event.DeliveriesChanged event) {
    subscriptions.count(event);
  }

  @Override
  public void changed(Catalog.Change change) {
    subscriptions.changed(change);
  }

  private static double size(Store store) {
    try {
      return store.size();
    } catch (StoreException away) {
      return Double.NaN;
    }
  }

  private Timer timer(String name, String description) {
    return Timer.builder(name)
        .description(description)
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }
}
