package dev.squirrelmq.server;

import io.micrometer.core.instrument.MeterRegistry;
import java.lang.reflect.Method;

/**
 * Micrometer's Prometheus registry. An embedded node shares Micrometer with its application, and
 * before Micrometer 1.13 the same classes were in another package.
 */
record Prometheus(MeterRegistry registry, Method scraper) {
  static Prometheus create() {
    try {
      Class<?> type = find("PrometheusMeterRegistry");
      Class<?> config = find("PrometheusConfig");
      Object registry =
          type.getConstructor(config).newInstance(config.getField("DEFAULT").get(null));
      return new Prometheus((MeterRegistry) registry, type.getMethod("scrape"));
    } catch (ReflectiveOperationException e) {
      throw new StartupException("micrometer-registry-prometheus cannot be used: " + e, e);
    }
  }

  String scrape() {
    try {
      return (String) scraper.invoke(registry);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the meters cannot be read", e);
    }
  }

  private static Class<?> find(String name) throws ClassNotFoundException {
    try {
      return Class.forName("io.micrometer.prometheusmetrics." + name);
    } catch (ClassNotFoundException olderMicrometer) {
      return Class.forName("io.micrometer.prometheus." + name);
    }
  }
}
