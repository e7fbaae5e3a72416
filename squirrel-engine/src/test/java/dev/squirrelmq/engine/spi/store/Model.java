package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The rules for messages and pull subscriptions, as plainly as they can be put. Time is in seconds.
 */
final class Model {
  static final int MAX_ATTEMPTS = 2;
  static final int RETRY_WAIT = 10;
  static final int LEASE = 90;

  final List<Sent> messages = new ArrayList<>();
  final List<Backlog> backlogs =
      List.of(
          new Backlog("blocking", Set.of("a.x", "a.y"), true, Integer.MAX_VALUE),
          new Backlog("skipping", Set.of("a.x", "b"), false, Integer.MAX_VALUE),
          new Backlog("bounded", Set.of("b"), true, 3));
  long now;

  Sent publish(String id, String topic, String orderKey, long delay, long ttl) {
    Sent message = new Sent(id, messages.size(), topic, orderKey, now + delay, ttl);
    messages.add(message);
    settle();
    return message;
  }

  /** Lets everything happen that is due. */
  void settle() {
    messages.stream()
        .filter(message -> message.state == MessageState.SCHEDULED && message.dueAt <= now)
        .sorted(Comparator.comparingLong(message -> message.dueAt))
        .toList()
        .forEach(this::route);
    backlogs.forEach(Backlog::settle);
  }

  private void route(Sent message) {
    message.state = MessageState.UNROUTED;
    for (Backlog backlog : backlogs) {
      if (backlog.topics.contains(message.topic)) {
        message.state = MessageState.ROUTED;
        backlog.open(message, message.ttl == 0 ? Long.MAX_VALUE : message.dueAt + message.ttl);
      }
    }
  }

  static final class Sent {
    final String id;
    final int number;
    final String topic;
    final String orderKey;
    final long ttl;
    long dueAt;
    MessageState state = MessageState.SCHEDULED;

    Sent(String id, int number, String topic, String orderKey, long dueAt, long ttl) {
      this.id = id;
      this.number = number;
      this.topic = topic;
      this.orderKey = orderKey;
      this.dueAt = dueAt;
      this.ttl = ttl;
    }
  }

  /** One message owed to one subscription. {@code round} and {@code lease} tell receipts apart. */
  static final class Owed {
    final Sent message;
    DeliveryState state;
    DeadReason reason;
    long expiresAt;
    long retryAt;
    long leaseEnd;
    int attempts;
    int traced;
    int round;
    int lease;

    Owed(Sent message) {
      this.message = message;
    }

    boolean waiting() {
      return state == DeliveryState.PENDING && leaseEnd == 0;
    }
  }

  final class Backlog {
    final String name;
    final Set<String> topics;
    final boolean blocks;
    final int most;
    final Map<Integer, Owed> deliveries = new TreeMap<>();
    private final List<Owed> inLine = new ArrayList<>();
    boolean paused;

    Backlog(String name, Set<String> topics, boolean blocks, int most) {
      this.name = name;
      this.topics = topics;
      this.blocks = blocks;
      this.most = most;
    }

    List<Owed> in(DeliveryState state) {
      return deliveries.values().stream().filter(owed -> owed.state == state).toList();
    }

    void open(Sent message, long expiresAt) {
      Owed owed = deliveries.computeIfAbsent(message.number, number -> new Owed(message));
      owed.state = DeliveryState.PENDING;
      owed.reason = null;
      owed.expiresAt = expiresAt;
      owed.retryAt = 0;
      owed.attempts = 0;
      owed.round++;
      if (message.orderKey != null && !inLine.contains(owed)) {
        inLine.add(owed);
      }
    }

    List<Owed> pull() {
      List<Owed> due =
          deliveries.values().stream()
              .filter(owed -> !paused && owed.waiting() && owed.retryAt <= now && isFirst(owed))
              .toList();
      for (Owed owed : due) {
        owed.leaseEnd = now + LEASE;
        owed.retryAt = 0;
        owed.lease++;
      }
      return due;
    }

    void fail(Owed owed, boolean forGood) {
      owed.traced++;
      owed.leaseEnd = 0;
      owed.retryAt = now + RETRY_WAIT;
      if (forGood || ++owed.attempts >= MAX_ATTEMPTS) {
        end(owed, DeliveryState.DEAD, forGood ? DeadReason.REJECTED : DeadReason.EXHAUSTED);
      }
    }

    void end(Owed owed, DeliveryState state, DeadReason reason) {
      owed.state = state;
      owed.reason = reason;
      owed.leaseEnd = 0;
      if (!blocks || (reason != DeadReason.EXHAUSTED && reason != DeadReason.REJECTED)) {
        inLine.remove(owed);
      }
    }

    private boolean isFirst(Owed owed) {
      return inLine.stream()
          .filter(other -> other.message.orderKey.equals(owed.message.orderKey))
          .findFirst()
          .orElse(owed)
          .equals(owed);
    }

    private void settle() {
      for (Owed owed : in(DeliveryState.PENDING)) {
        if (owed.leaseEnd != 0 && owed.leaseEnd <= now) {
          fail(owed, false);
        }
        if (owed.waiting() && owed.expiresAt <= now) {
          end(owed, DeliveryState.DEAD, DeadReason.EXPIRED);
        }
      }
      deliveries.values().stream()
          .filter(Owed::waiting)
          .limit(Math.max(0, in(DeliveryState.PENDING).size() - most))
          .toList()
          .forEach(owed -> end(owed, DeliveryState.DEAD, DeadReason.OVERFLOW));
    }
  }
}
