package dev.squirrelmq.push;

import dev.squirrelmq.TargetTls;
import io.vertx.core.Context;
import io.vertx.core.http.HttpClientConnection;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A connection along a route that the guard has passed. */
final class PushConnection {
  /**
   * Pushes may use each other's connections only if all of this is equal. A connection has passed
   * the address guard with one set of rights and certificates, and serves no other.
   *
   * @param trusted whether a proxy may be given the host's name; see {@link RouteFinder}
   */
  record Key(
      Owner owner,
      boolean privateAddresses,
      boolean trusted,
      boolean secure,
      String authority,
      @Nullable TargetTls tls,
      Duration timeout,
      Context loop) {}

  private final Key key;
  private final HttpClientConnection http;
  private final Route route;
  private final long expiresAt;

  PushConnection(Key key, HttpClientConnection http, Route route, Duration lifetime) {
    this.key = key;
    this.http = http;
    this.route = route;
    this.expiresAt = System.nanoTime() + lifetime.toNanos();
  }

  Key key() {
    return key;
  }

  HttpClientConnection http() {
    return http;
  }

  Route route() {
    return route;
  }

  /** An expired connection takes no further push, so that a busy one follows a change in DNS. */
  boolean isExpired() {
    return System.nanoTime() - expiresAt >= 0;
  }
}
