package dev.squirrelmq.push;

import dev.squirrelmq.engine.transport.Pusher;
import io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.Map;

/**
 * Lets an owner's subscriptions to one server use each other's idle connections, so that thousands
 * of them need no socket each. A busy connection is never waited for, so none holds another up.
 */
final class ConnectionPools {
  private final Map<Route, Pool> pools = new HashMap<>();

  synchronized Pool join(Pusher.Endpoint endpoint, PushUrl url, EventLoop loop) {
    Route route =
        new Route(
            endpoint.app(),
            endpoint.ownerId(),
            endpoint.privateAddresses(),
            url.secure(),
            url.authority(),
            loop);
    Pool pool = pools.computeIfAbsent(route, Pool::new);
    pool.members++;
    return pool;
  }

  /** A connection has passed the address guard under one set of rights, and serves no other. */
  private record Route(
      String app,
      long ownerId,
      boolean privateAddresses,
      boolean secure,
      String authority,
      EventLoop loop) {}

  /** The connections of one route. */
  final class Pool {
    private final Route route;
    private final IdleConnections idle;
    private int members;

    private Pool(Route route) {
      this.route = route;
      this.idle = new IdleConnections(route.loop());
    }

    EventLoop loop() {
      return route.loop();
    }

    IdleConnections idle() {
      return idle;
    }

    /** The last to leave closes the connections. For the pool's event loop. */
    void leave() {
      synchronized (ConnectionPools.this) {
        if (--members > 0) {
          return;
        }
        pools.remove(route);
      }
      idle.close();
    }
  }
}
