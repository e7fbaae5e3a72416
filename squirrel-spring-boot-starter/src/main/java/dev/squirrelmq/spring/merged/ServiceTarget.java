package dev.squirrelmq.spring.merged;

import dev.squirrelmq.Futures;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Outbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.net.URI;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Sends each attempt to the instance of a service that the load balancer picks. */
final class ServiceTarget implements Target {
  /** Past this many instances, the least recently used instance loses its connections. */
  private static final int MOST_INSTANCES = 256;

  private final Connector pusher;
  private final Endpoint endpoint;
  private final ServiceNames names;
  private final String service;
  private final String path;
  private final Map<URI, Target> instances = new LinkedHashMap<>(16, 0.75f, true);
  private boolean closed;

  ServiceTarget(
      Connector pusher, Endpoint endpoint, ServiceNames names, String service, String path) {
    this.pusher = pusher;
    this.endpoint = endpoint;
    this.names = names;
    this.service = service;
    this.path = path;
  }

  @Override
  public List<CompletionStage<Outcome>> send(List<Outbound> deliveries) {
    return deliveries.stream().map(this::sendToAnInstance).toList();
  }

  private CompletionStage<Outcome> sendToAnInstance(Outbound delivery) {
    if (!names.isReady()) {
      return CompletableFuture.completedFuture(
          new Outcome.Unavailable("the application is starting"));
    }
    return names
        .choose(service, endpoint.target(TargetSettings.Http.class).timeout())
        .thenCompose(
            instance ->
                instance == null
                    ? CompletableFuture.completedFuture(down("has no instance"))
                    : send(delivery, instance))
        .exceptionally(
            failure ->
                down("cannot be looked up: " + Futures.cause(failure).getClass().getSimpleName()));
  }

  private synchronized CompletionStage<Outcome> send(Outbound delivery, URI instance) {
    CompletionStage<Outcome> outcome =
        instances.computeIfAbsent(instance, this::open).send(List.of(delivery)).get(0);
    closeAllBut(closed ? 0 : MOST_INSTANCES);
    return outcome;
  }

  @Override
  public synchronized void close() {
    closed = true;
    closeAllBut(0);
  }

  private Target open(URI instance) {
    return pusher.open(
        new Endpoint(
            endpoint.app(),
            endpoint.subscription(),
            endpoint
                .target(TargetSettings.Http.class)
                .withUrl(instance.getScheme() + "://" + instance.getRawAuthority() + path),
            endpoint.ownerId(),
            endpoint.privateAddresses(),
            endpoint.setByClient(),
            endpoint.secrets()));
  }

  private void closeAllBut(int kept) {
    for (Iterator<Target> oldest = instances.values().iterator(); instances.size() > kept; ) {
      oldest.next().close();
      oldest.remove();
    }
  }

  private Outcome down(String why) {
    return new Outcome.Failed(Outcome.Kind.DOWN, "the service " + service + " " + why);
  }
}
