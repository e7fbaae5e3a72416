package dev.squirrelmq.push;

import io.vertx.core.Context;
import io.vertx.core.http.HttpClientConnection;
import java.net.InetAddress;
import java.time.Duration;

/** A connection to an address that the guard has passed. */
final class PushConnection {
  /**
   * Pushes may use each other's connections only if all of this is equal. A connection has passed
   * the address guard with one set of rights, and serves no other.
   */
  record Key(
      Owner owner,
      boolean privateAddresses,
      boolean secure,
      String authority,
      Duration timeout,
      Context loop) {}

  private final Key key;
  private final HttpClientConnection http;
  private final InetAddress address;
  private final long expiresAt;

  PushConnection(Key key, HttpClientConnection http, InetAddress address, Duration lifetime) {
    this.key = key;
    this.http = http;
    this.address = address;
    this.expiresAt = System.nanoTime() + lifetime.toNanos();
  }

  Key key() {
    return key;
  }

  HttpClientConnection http() {
    return http;
  }

  InetAddress address() {
    return address;
  }

  /** An expired connection takes no further push, so that a busy one follows a change in DNS. */
  boolean isExpired() {
    return System.nanoTime() - expiresAt >= 0;
  }
}
