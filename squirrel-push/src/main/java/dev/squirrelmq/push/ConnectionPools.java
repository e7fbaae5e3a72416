package dev.squirrelmq.push;

import dev.squirrelmq.engine.spi.connector.Pusher;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Gives each owner of subscriptions a quarter of the event loops, so that trouble with its
 * receivers spares the other loops. Its subscriptions to one server use each other's idle
 * connections, so thousands of them need no socket each; a busy connection is never waited for.
 */
final class ConnectionPools {
  private final EventLoopGroup group;
  private final long loopsEach;
  private final Map<Owner, Share> shares = new HashMap<>();

  ConnectionPools(EventLoopGroup group) {
    this.group = group;
    this.loopsEach = Math.max(1, StreamSupport.stream(group.spliterator(), false).count() / 4);
  }

  synchronized Pool join(Pusher.Endpoint endpoint, PushUrl url) {
    Share share = shares.computeIfAbsent(new Owner(endpoint.app(), endpoint.ownerId()), Share::new);
    Route route =
        new Route(endpoint.privateAddresses(), url.secure(), url.authority(), share.nextLoop());
    Pool pool = share.pools.computeIfAbsent(route, first -> new Pool(share, route));
    pool.members++;
    return pool;
  }

  private record Owner(String app, long keyId) {}

  /** A connection has passed the address guard under one set of rights, and serves no other. */
  private record Route(
      boolean privateAddresses, boolean secure, String authority, EventLoop loop) {}

  private final class Share {
    final Owner owner;
    final Map<Route, Pool> pools = new HashMap<>();
    final Stagger silences = new Stagger(System.nanoTime());
    private final List<EventLoop> loops = Stream.generate(group::next).limit(loopsEach).toList();
    private int last;

    Share(Owner owner) {
      this.owner = owner;
    }

    EventLoop nextLoop() {
      last = (last + 1) % loops.size();
      return loops.get(last);
    }
  }

  /** One owner's connections to one server, on one event loop. */
  final class Pool {
    private final Share share;
    private final Route route;
    private final IdleConnections idle;
    private int members;

    private Pool(Share share, Route route) {
      this.share = share;
      this.route = route;
      this.idle = new IdleConnections(route.loop());
    }

    EventLoop loop() {
      return route.loop();
    }

    IdleConnections idle() {
      return idle;
    }

    /** For the owner's pushes that end without a reply. */
    Stagger silences() {
      return share.silences;
    }

    /** The last to leave closes the connections. For the pool's event loop. */
    void leave() {
      synchronized (ConnectionPools.this) {
        if (--members > 0) {
          return;
        }
        share.pools.remove(route);
        if (share.pools.isEmpty()) {
          shares.remove(share.owner);
        }
      }
      idle.close();
    }
  }
}
