package dev.squirrelmq.push;

import java.net.InetAddress;

/** One way to a host. */
sealed interface Route {
  /** Whether the host is known to be inside the network, and so is not a third party's. */
  boolean internal();

  /** A connection to the host itself. */
  record Direct(InetAddress address, boolean internal) implements Route {}

  /**
   * A {@code CONNECT} through the proxy.
   *
   * @param host an address that the guard has passed, or a name that the proxy looks up
   */
  record Tunnel(PushProxy proxy, InetAddress proxyAddress, String host, boolean internal)
      implements Route {}

  /** Plain HTTP requests that name their whole URL, for the proxy to forward. */
  record Forwarded(PushProxy proxy, InetAddress proxyAddress, boolean internal) implements Route {}
}
