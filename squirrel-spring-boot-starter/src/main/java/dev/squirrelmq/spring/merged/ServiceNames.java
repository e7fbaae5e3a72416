package dev.squirrelmq.spring.merged;

import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.Response;
import org.springframework.cloud.client.loadbalancer.reactive.ReactiveLoadBalancer;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Finds a service's instances through Spring Cloud LoadBalancer. */
final class ServiceNames implements SmartInitializingSingleton {
  private final ReactiveLoadBalancer.Factory<ServiceInstance> balancers;
  private volatile boolean ready;

  ServiceNames(ReactiveLoadBalancer.Factory<ServiceInstance> balancers) {
    this.balancers = balancers;
  }

  @Override
  public void afterSingletonsInstantiated() {
    ready = true;
  }

  /**
   * A balancer is a child context, which cannot be made while the application's context is still
   * starting.
   */
  boolean isReady() {
    return ready;
  }

  /** The address of the next instance, or null if there is none. It never blocks. */
  CompletableFuture<@Nullable URI> choose(String service, Duration timeout) {
    return Mono.fromSupplier(() -> balancers.getInstance(service))
        .flatMap(balancer -> Mono.from(balancer.choose()))
        .mapNotNull(Response::getServer)
        .map(ServiceInstance::getUri)
        .subscribeOn(Schedulers.boundedElastic())
        .timeout(timeout)
        .toFuture();
  }
}
