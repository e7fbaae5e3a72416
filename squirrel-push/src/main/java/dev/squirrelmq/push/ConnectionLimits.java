package dev.squirrelmq.push;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the busy connections of a node, and shares them out along a path: app, owner, host,
 * subscription.
 *
 * <p>A push may start while the busy connections of the node and of each step of its path add up to
 * less than the node's limit. So an app can hold 1/2 of the limit, an owner 1/3, a host 1/4 and a
 * subscription 1/5, and slow receivers leave room for their neighbours at every step. Pushes that
 * have to wait are served round robin at every step.
 */
final class ConnectionLimits {
  private static final long HEAP_BYTES_PER_CONNECTION = 32 * 1024;
  private static final long MOST_CONNECTIONS = 65_536;

  private final int limit;
  private final Share node = new Share(null, "");

  ConnectionLimits(int limit) {
    this.limit = limit;
  }

  /** Leaves half of the file descriptors to the API, the store and an embedding application. */
  static int forThisProcess() {
    long limit =
        Math.min(MOST_CONNECTIONS, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_CONNECTION);
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
        && unix.getMaxFileDescriptorCount() > 0) {
      limit = Math.min(limit, unix.getMaxFileDescriptorCount() / 2);
    }
    return (int) limit;
  }

  /**
   * Asks for one connection.
   *
   * @param afterWaiting runs when a permit that had to wait is granted, and must not block
   */
  synchronized Permit request(List<String> path, Runnable afterWaiting) {
    Share share = node;
    int room = limit - node.busy;
    for (String name : path) {
      share = share.child(name);
      room -= share.busy;
    }
    Permit permit = new Permit(share, room <= 0, afterWaiting);
    if (permit.waited) {
      share.queue.add(permit);
    } else {
      share.addBusy(1);
    }
    share.updateParents();
    return permit;
  }

  /** How many connections are not busy, and so may be open and idle. */
  synchronized int free() {
    return limit - node.busy;
  }

  /** The right to keep one connection busy. */
  final class Permit {
    private final Share share;
    private final boolean waited;
    private final Runnable afterWaiting;

    private Permit(Share share, boolean waited, Runnable afterWaiting) {
      this.share = share;
      this.waited = waited;
      this.afterWaiting = afterWaiting;
    }

    boolean hadToWait() {
      return waited;
    }

    /** Stops waiting. Returns false if the permit has been granted meanwhile. */
    boolean cancel() {
      synchronized (ConnectionLimits.this) {
        boolean waiting = share.queue.remove(this);
        if (waiting) {
          share.updateParents();
        }
        return waiting;
      }
    }

    void release() {
      synchronized (ConnectionLimits.this) {
        share.addBusy(-1);
        share.updateParents();
        for (Permit next = node.grant(limit); next != null; next = node.grant(limit)) {
          next.afterWaiting.run();
        }
      }
    }
  }

  /** One step of a path. It exists only while it has busy connections or waiting pushes. */
  private static final class Share {
    private final @Nullable Share parent;
    private final String name;
    private final Map<String, Share> children = new HashMap<>();
    private final Set<Share> waitingChildren = new LinkedHashSet<>();
    private final Deque<Permit> queue = new ArrayDeque<>(1);
    private int busy;

    Share(@Nullable Share parent, String name) {
      this.parent = parent;
      this.name = name;
    }

    Share child(String childName) {
      return children.computeIfAbsent(childName, absent -> new Share(this, childName));
    }

    void addBusy(int change) {
      for (Share share = this; share != null; share = share.parent) {
        share.busy += change;
      }
    }

    void updateParents() {
      if (parent == null) {
        return;
      }
      if (isWaiting()) {
        parent.waitingChildren.add(this);
      } else {
        parent.waitingChildren.remove(this);
        if (busy == 0) {
          parent.children.remove(name);
        }
      }
      parent.updateParents();
    }

    /** Grants the next waiting permit that has room, and moves its path to the back of the line. */
    @Nullable Permit grant(int parentsRoom) {
      int room = parentsRoom - busy;
      if (room <= 0 || !isWaiting()) {
        return null;
      }
      if (!queue.isEmpty()) {
        addBusy(1);
        return queue.remove();
      }
      for (Share child : waitingChildren) {
        Permit permit = child.grant(room);
        if (permit != null) {
          moveToBack(child);
          return permit;
        }
      }
      return null;
    }

    private void moveToBack(Share child) {
      waitingChildren.remove(child);
      if (child.isWaiting()) {
        waitingChildren.add(child);
      }
    }

    private boolean isWaiting() {
      return !queue.isEmpty() || !waitingChildren.isEmpty();
    }
  }
}
