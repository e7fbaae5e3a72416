package dev.squirrelmq.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code /metrics} shows: the engine's meters and the JVM's. */
final class Metrics implements AutoCloseable {
  private final Prometheus prometheus = Prometheus.create();
  private @Nullable JvmGcMetrics collections;

  /** A registry that feeds {@code /metrics}, and the application's own registry if it has one. */
  MeterRegistry registry(@Nullable MeterRegistry application) {
    return application == null
        ? prometheus.registry()
        : new CompositeMeterRegistry().add(prometheus.registry()).add(application);
  }

  /** The JVM's meters join at the first scrape, since JMX is slow to start. */
  synchronized String scrape() {
    if (collections == null) {
      collections = new JvmGcMetrics();
      List.<MeterBinder>of(
              collections,
              new JvmMemoryMetrics(),
              new JvmThreadMetrics(),
              new ProcessorMetrics(),
              new FileDescriptorMetrics(),
              new UptimeMetrics())
          .forEach(meters -> meters.bindTo(prometheus.registry()));
    }
    return prometheus.scrape();
  }

  @Override
  public synchronized void close() {
    if (collections != null) {
      collections.close();
    }
    prometheus.registry().close();
  }
}
