package dev.squirrelmq.push;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The kept-alive connections of a node. Vert.x's own pool bounds each address separately, and
 * cannot close one host's idle connection to make room for another host.
 */
final class IdleConnections {
  private final Map<PushConnection.Key, Deque<PushConnection>> byKey = new HashMap<>();
  private final Set<PushConnection> longestIdleFirst = new LinkedHashSet<>();

  synchronized void add(PushConnection connection) {
    byKey.computeIfAbsent(connection.key(), key -> new ArrayDeque<>()).addLast(connection);
    longestIdleFirst.add(connection);
  }

  /** Takes the connection that was used last, which is the least likely to have been closed. */
  synchronized @Nullable PushConnection take(PushConnection.Key key) {
    for (var idle = byKey.get(key); idle != null; idle = byKey.get(key)) {
      PushConnection connection = idle.getLast();
      if (!connection.isExpired()) {
        remove(connection);
        return connection;
      }
      close(connection);
    }
    return null;
  }

  synchronized void remove(PushConnection connection) {
    if (longestIdleFirst.remove(connection)) {
      byKey.computeIfPresent(
          connection.key(),
          (key, idle) -> {
            idle.removeLastOccurrence(connection);
            return idle.isEmpty() ? null : idle;
          });
    }
  }

  synchronized void closeAllBut(int count) {
    while (longestIdleFirst.size() > count) {
      close(longestIdleFirst.iterator().next());
    }
  }

  synchronized void closeIf(Predicate<PushConnection> unwanted) {
    longestIdleFirst.stream().filter(unwanted).toList().forEach(this::close);
  }

  private void close(PushConnection connection) {
    remove(connection);
    connection.http().close();
  }
}
