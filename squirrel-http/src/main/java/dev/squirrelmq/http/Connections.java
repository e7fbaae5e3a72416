package dev.squirrelmq.http;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.http.HttpConnection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One event loop's connections. When there are too many, the one that has been of no use for the
 * longest makes room, so that a newcomer, such as a health check, is always served.
 */
final class Connections {
  private static final Logger LOG = LoggerFactory.getLogger(Connections.class);

  private final Entrance entrance;
  private final int most;
  private final long mostHeadBytes;
  private final Map<HttpConnection, Link> links = new HashMap<>();

  /** Those without an authenticated request, oldest first. */
  private final Set<Link> expendable = new LinkedHashSet<>();

  /** Those whose decoder holds headers, oldest first, with the bytes of those. */
  private final Map<Link, Integer> unfinishedHeads = new LinkedHashMap<>();

  private long headBytes;

  Connections(Entrance entrance, Capacity capacity, int loops) {
    this.entrance = entrance;
    this.most = capacity.connections / loops;
    this.mostHeadBytes = capacity.unfinishedHeadBytes / loops;
  }

  void accept(HttpConnection connection) {
    Link link = new Link(connection, this);
    entrance.handshakeEnded(link.channel());
    links.put(connection, link);
    expendable.add(link);
    connection.exceptionHandler(failure -> LOG.debug("A connection failed", failure));
    connection.closeHandler(closed -> forget(link));
    if (links.size() > most) {
      expendable.iterator().next().close();
    }
  }

  /** A request may still arrive on a connection that was closed to make room. */
  Link of(HttpConnection connection) {
    Link link = links.get(connection);
    return link != null ? link : new Link(connection, this);
  }

  void sweep() {
    long now = System.nanoTime();
    links.values().stream().filter(link -> link.isOverdue(now)).toList().forEach(Link::timeOut);
  }

  void keep(Link link) {
    expendable.remove(link);
  }

  void letGo(Link link) {
    if (links.containsKey(link.connection())) {
      expendable.add(link);
    }
  }

  void headGrew(Link link, int bytes) {
    if (!links.containsKey(link.connection())) {
      return;
    }
    unfinishedHeads.merge(link, bytes, Integer::sum);
    headBytes += bytes;
    while (headBytes > mostHeadBytes) {
      unfinishedHeads.keySet().iterator().next().closeAndDropHeaders();
    }
  }

  void headEnded(Link link) {
    headBytes -= requireNonNullElse(unfinishedHeads.remove(link), 0);
  }

  void forget(Link link) {
    links.remove(link.connection());
    expendable.remove(link);
    headEnded(link);
  }
}
