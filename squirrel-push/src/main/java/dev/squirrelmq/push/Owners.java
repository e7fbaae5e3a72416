package dev.squirrelmq.push;

import dev.squirrelmq.engine.spi.connector.Endpoint;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The owners that have open targets. Each is given a quarter of the event loops, in turn. */
final class Owners {
  private record Id(String app, long keyId) {}

  private record Usage(Owner owner, int targets) {}

  private final List<Context> loops = new ArrayList<>();
  private final HostResolver.Lookup lookup;
  private final Map<Id, Usage> owners = new HashMap<>();
  private int nextLoop;

  Owners(Vertx vertx, HostResolver.Lookup lookup) {
    this.lookup = lookup;
    // Vert.x gives each deployment the next of its event loops.
    while (loops.size() < VertxOptions.DEFAULT_EVENT_LOOP_POOL_SIZE) {
      vertx.deployVerticle(context -> Future.succeededFuture(loops.add(context))).await();
    }
  }

  synchronized Owner join(Endpoint endpoint) {
    Id id = new Id(endpoint.app(), endpoint.ownerId());
    Usage usage = owners.computeIfAbsent(id, absent -> new Usage(newOwner(), 0));
    owners.put(id, new Usage(usage.owner(), usage.targets() + 1));
    return usage.owner();
  }

  /** Returns whether that was the owner's last target. */
  synchronized boolean leave(Endpoint endpoint) {
    return owners.computeIfPresent(
            new Id(endpoint.app(), endpoint.ownerId()),
            (id, usage) ->
                usage.targets() == 1 ? null : new Usage(usage.owner(), usage.targets() - 1))
        == null;
  }

  private Owner newOwner() {
    List<Context> quarter =
        Stream.generate(this::nextLoop).limit(Math.max(1, loops.size() / 4)).toList();
    return new Owner(quarter, new HostResolver(lookup));
  }

  private Context nextLoop() {
    nextLoop = (nextLoop + 1) % loops.size();
    return loops.get(nextLoop);
  }
}
