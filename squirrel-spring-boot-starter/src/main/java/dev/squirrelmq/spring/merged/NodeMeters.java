package dev.squirrelmq.spring.merged;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/**
 * Passes the node's meters to the application's registry, once all beans exist. Spring Boot 2.7
 * makes every meter binder while it makes that registry, and a binder may need the node.
 */
final class NodeMeters implements SmartInitializingSingleton {
  private final CompositeMeterRegistry registry = new CompositeMeterRegistry();
  private final ObjectProvider<MeterRegistry> ofTheApplication;

  NodeMeters(ObjectProvider<MeterRegistry> ofTheApplication) {
    this.ofTheApplication = ofTheApplication;
  }

  MeterRegistry registry() {
    return registry;
  }

  @Override
  public void afterSingletonsInstantiated() {
    ofTheApplication.ifUnique(registry::add);
  }
}
