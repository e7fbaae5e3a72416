package dev.squirrelmq.http;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.Channel;
import io.vertx.core.http.HttpConnection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One event loop's connections. When there are too many, the one that has been longest without an
 * authenticated request is closed, so that a new client, such as a health check, is always served.
 */
final class ClientConnections {
  private static final Logger LOG = LoggerFactory.getLogger(ClientConnections.class);

  private final Acceptor acceptor;
  private final int most;
  private final long mostHeadBytes;
  private final Map<HttpConnection, ClientConnection> clients = new HashMap<>();

  /** The connections without an authenticated request, oldest first. */
  private final Set<ClientConnection> expendable = new LinkedHashSet<>();

  /** The connections whose decoder holds headers, oldest first, and the size of the headers. */
  private final Map<ClientConnection, Integer> unfinishedHeads = new LinkedHashMap<>();

  private long headBytes;

  ClientConnections(Acceptor acceptor, HttpCapacity capacity, int loops) {
    this.acceptor = acceptor;
    this.most = capacity.connections / loops;
    this.mostHeadBytes = capacity.unfinishedHeadBytes / loops;
  }

  void accept(HttpConnection connection) {
    connection.exceptionHandler(failure -> LOG.debug("A connection failed", failure));
    Channel channel = acceptor.claim(connection.localAddress(), connection.remoteAddress());
    if (channel == null || !channel.isActive()) {
      connection.close();
      return;
    }
    ClientConnection client = new ClientConnection(connection, channel, this);
    clients.put(connection, client);
    expendable.add(client);
    connection.closeHandler(closed -> forget(client));
    if (clients.size() > most) {
      expendable.iterator().next().close();
    }
  }

  /** Null once the connection is closed. */
  @Nullable ClientConnection of(HttpConnection connection) {
    return clients.get(connection);
  }

  void sweep() {
    long now = System.nanoTime();
    clients.values().stream()
        .filter(client -> client.isOverdue(now))
        .toList()
        .forEach(ClientConnection::timeOut);
  }

  void markInUse(ClientConnection client) {
    expendable.remove(client);
  }

  void markExpendable(ClientConnection client) {
    if (clients.containsKey(client.connection())) {
      expendable.add(client);
    }
  }

  void headGrew(ClientConnection client, int bytes) {
    if (!clients.containsKey(client.connection())) {
      return;
    }
    unfinishedHeads.merge(client, bytes, Integer::sum);
    headBytes += bytes;
    while (headBytes > mostHeadBytes) {
      unfinishedHeads.keySet().iterator().next().closeAndDropHeaders();
    }
  }

  void headEnded(ClientConnection client) {
    headBytes -= requireNonNullElse(unfinishedHeads.remove(client), 0);
  }

  void forget(ClientConnection client) {
    clients.remove(client.connection());
    expendable.remove(client);
    headEnded(client);
  }
}
