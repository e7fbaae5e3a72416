package dev.squirrelmq.push;

import io.vertx.core.Future;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks a host up, applies the address guard, and decides whether the proxy is used.
 *
 * <p>A proxy that is given a name looks it up again, and whoever runs that name's DNS can give it
 * another answer. So the proxy is given the address that the guard has passed, unless the target is
 * trusted. A trusted target also works where only the proxy can look names up.
 */
final class RouteFinder {
  private final @Nullable PushProxy proxy;

  RouteFinder(@Nullable PushProxy proxy) {
    this.proxy = proxy;
  }

  /** Gives at least one route, or fails with {@link NoReply}. */
  Future<List<Route>> find(PushConnection.Key key, PushUrl url) {
    Future<List<InetAddress>> addresses = lookUp(key, url);
    if (proxy == null || proxy.exceptions().contains(url.host())) {
      return addresses.compose(all -> guard(key, url, all)).map(RouteFinder::direct);
    }
    return addresses
        .recover(failure -> withoutAddresses(key, failure))
        .compose(
            all -> guard(key, url, all).compose(allowed -> beside(proxy, key, url, all, allowed)));
  }

  private static Future<List<Route>> beside(
      PushProxy proxy,
      PushConnection.Key key,
      PushUrl url,
      List<InetAddress> all,
      List<InetAddress> allowed) {
    List<InetAddress> excepted = allowed.stream().filter(proxy.exceptions()::contains).toList();
    if (!excepted.isEmpty()) {
      return Future.succeededFuture(direct(excepted));
    }
    boolean asWritten = url.literal() != null || (key.trusted() && allowed.equals(all));
    return lookUp(key, proxy.url())
        .recover(failure -> Future.failedFuture(NoReply.at("the proxy", failure)))
        .map(
            proxies ->
                proxies.stream()
                    .flatMap(
                        at ->
                            asWritten
                                ? Stream.of(asWritten(proxy, at, url, allowed))
                                : allowed.stream().map(address -> pinned(proxy, at, address)))
                    .toList());
  }

  private static Route asWritten(
      PushProxy proxy, InetAddress at, PushUrl url, List<InetAddress> addresses) {
    boolean internal = !addresses.isEmpty() && addresses.stream().allMatch(RouteFinder::isInternal);
    return url.secure()
        ? new Route.Tunnel(proxy, at, url.host(), internal)
        : new Route.Forwarded(proxy, at, internal);
  }

  /** Plain HTTP needs a tunnel too: a proxy that forwards would put the address into Host. */
  private static Route pinned(PushProxy proxy, InetAddress at, InetAddress address) {
    return new Route.Tunnel(proxy, at, AddressLiteral.format(address), isInternal(address));
  }

  private static List<Route> direct(List<InetAddress> addresses) {
    return addresses.stream()
        .<Route>map(address -> new Route.Direct(address, isInternal(address)))
        .toList();
  }

  private static Future<List<InetAddress>> lookUp(PushConnection.Key key, PushUrl url) {
    return url.literal() != null
        ? Future.succeededFuture(List.of(url.literal()))
        : Future.fromCompletionStage(key.owner().resolver().resolve(url.host()), key.loop());
  }

  private static Future<List<InetAddress>> withoutAddresses(
      PushConnection.Key key, Throwable failure) {
    if (!(failure instanceof NoReply noReply) || noReply.reason() != NoReply.Reason.DOWN) {
      return Future.failedFuture(failure);
    }
    return key.trusted()
        ? Future.succeededFuture(List.of())
        : Future.failedFuture(
            NoReply.down(
                failure.getMessage()
                    + "; the proxy looks a name up only for a target that the admin has set"));
  }

  private static Future<List<InetAddress>> guard(
      PushConnection.Key key, PushUrl url, List<InetAddress> all) {
    List<InetAddress> allowed =
        all.stream()
            .filter(address -> AddressGuard.allows(address, key.privateAddresses()))
            .toList();
    if (allowed.isEmpty() && !all.isEmpty()) {
      String error = url.host() + " resolves to " + AddressGuard.objection(all.get(0));
      return Future.failedFuture(new NoReply(NoReply.Reason.ADDRESS_REFUSED, error));
    }
    return Future.succeededFuture(allowed);
  }

  private static boolean isInternal(InetAddress address) {
    return !AddressGuard.allows(address, false);
  }
}
