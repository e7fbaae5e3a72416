package dev.squirrelmq.push;

import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Kept-alive connections to one server. With none, it has no timer. For one event loop. */
final class IdleConnections {
  private static final long KEEP_NANOS = TimeUnit.SECONDS.toNanos(15);

  private final EventLoop loop;
  private final Deque<PushConnection> newestFirst = new ArrayDeque<>(1);
  private boolean sweepDue;
  private boolean closed;

  IdleConnections(EventLoop loop) {
    this.loop = loop;
  }

  /** The one used last, so that those beyond the need age out. */
  @Nullable PushConnection take() {
    PushConnection connection = newestFirst.poll();
    while (connection != null && !connection.isOpen()) {
      connection = newestFirst.poll();
    }
    return connection;
  }

  void keep(PushConnection connection) {
    if (closed) {
      connection.close();
    } else if (connection.isOpen()) {
      newestFirst.push(connection);
      sweepLater();
    }
  }

  void close() {
    closed = true;
    newestFirst.forEach(PushConnection::close);
    newestFirst.clear();
  }

  private void sweepLater() {
    if (!sweepDue && !newestFirst.isEmpty()) {
      sweepDue = true;
      var unused = loop.schedule(this::sweep, KEEP_NANOS, TimeUnit.NANOSECONDS);
    }
  }

  private void sweep() {
    while (!newestFirst.isEmpty() && newestFirst.getLast().idleNanos() >= KEEP_NANOS) {
      newestFirst.removeLast().close();
    }
    sweepDue = false;
    sweepLater();
  }
}
