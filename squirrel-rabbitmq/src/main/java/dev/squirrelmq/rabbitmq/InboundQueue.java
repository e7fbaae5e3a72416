package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.ShutdownSignalException;
import dev.squirrelmq.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A queue that Squirrel reads, with its bindings. AMQP cannot list those, so it remembers each one
 * that it was ever asked for, in order to undo it.
 */
final class InboundQueue {
  private static final Logger log = LoggerFactory.getLogger(InboundQueue.class);
  private static final long CLOSE_SECONDS = 2;
  private static final Duration REOPEN_PAUSE = Duration.ofSeconds(1);

  /** A consumer that is lost again within this time has the same trouble, which is logged once. */
  private static final Duration STEADY = Duration.ofSeconds(3);

  /** Starts to consume a queue. */
  interface Opener {
    QueueReader open(String queue, Function<InboundMessage, InboundJob> reader) throws IOException;
  }

  private final String queue;
  private final Map<String, Object> arguments;
  private final Opener opener;
  private final BiFunction<InboundMessage, Source.Amqp, InboundJob> reader;
  private final Set<Topology.Binding> asked = ConcurrentHashMap.newKeySet();
  private volatile Source.Amqp settings;
  private volatile boolean retired;
  private volatile @Nullable QueueReader queueReader;
  private Set<Topology.Binding> inPlace = Set.of();
  private @Nullable String trouble;
  private long openedAt;

  InboundQueue(
      String queue,
      Map<String, Object> arguments,
      Source.Amqp settings,
      Opener opener,
      BiFunction<InboundMessage, Source.Amqp, InboundJob> reader) {
    this.queue = queue;
    this.arguments = arguments;
    this.settings = settings;
    this.opener = opener;
    this.reader = reader;
    asked.addAll(bindings(settings));
  }

  void want(Source.Amqp wanted) {
    settings = wanted;
    retired = false;
    asked.addAll(bindings(wanted));
  }

  /** Remembers bindings that may be left from earlier settings. */
  void undo(Source.Amqp former) {
    asked.addAll(bindings(former));
  }

  /** Whether the queue is still wanted, and has only the wanted bindings. */
  boolean isTidy() {
    return !retired && asked.equals(bindings(settings));
  }

  /** Marks the queue to be unbound, read to the end and deleted. */
  void retire() {
    retired = true;
  }

  boolean isRetired() {
    return retired;
  }

  /** Stops taking messages, and completes once the open ones are settled. */
  CompletableFuture<Void> finish() {
    QueueReader current = queueReader;
    return current == null ? CompletableFuture.completedFuture(null) : current.finish();
  }

  /**
   * Brings the queue and its bindings to the wanted state. A refusal, such as for a missing
   * exchange, holds up no other queue.
   *
   * @param inspect whether to bind anew, since bindings go unnoticed with a deleted exchange
   * @return whether it is retired and gone
   */
  boolean arrange(Topology topology, boolean inspect) throws IOException {
    try {
      if (retired) {
        return dismantle(topology);
      }
      Set<Topology.Binding> wanted = bindings(settings);
      if (inspect || !isTaking() || !wanted.equals(inPlace) || !isTidy()) {
        build(topology, wanted);
      }
      if (isTaking() && System.nanoTime() - openedAt > STEADY.toNanos()) {
        trouble = null;
      }
    } catch (IOException e) {
      if (!CloseReasons.isRefusal(e)) {
        throw e;
      }
      report(CloseReasons.text(e));
    }
    return false;
  }

  private void build(Topology topology, Set<Topology.Binding> wanted) throws IOException {
    inPlace = Set.of();
    topology.ensureQueue(queue, arguments);
    try {
      for (Topology.Binding binding : wanted) {
        asked.add(binding);
        topology.bind(queue, binding);
      }
    } finally {
      unbindAllBut(topology, wanted);
      consume();
    }
    inPlace = wanted;
  }

  private boolean dismantle(Topology topology) throws IOException {
    inPlace = Set.of();
    unbindAllBut(topology, Set.of());
    if (topology.load(queue).ready() > 0) {
      consume();
      return false;
    }
    QueueReader current = queueReader;
    if (current != null && current.isTaking() && !current.isIdle()) {
      return false;
    }
    finish().copy().completeOnTimeout(null, CLOSE_SECONDS, TimeUnit.SECONDS).join();
    // Any consumer, on this node or another, may hold messages that are not stored yet.
    if (!topology.load(queue).equals(Topology.Load.NONE)) {
      return false;
    }
    topology.deleteQueue(queue);
    return true;
  }

  private void unbindAllBut(Topology topology, Set<Topology.Binding> wanted) throws IOException {
    for (Topology.Binding binding : List.copyOf(asked)) {
      if (!wanted.contains(binding)) {
        topology.unbind(queue, binding);
        asked.remove(binding);
      }
    }
  }

  /** A consumer that cannot start holds up nothing else: its messages wait in the queue. */
  private void consume() {
    if (isTaking()) {
      return;
    }
    QueueReader before = queueReader;
    QueueReader.Loss loss = before == null ? null : before.loss();
    // A consumer that did not last may have been ended by its first message, and would be again.
    if (loss != null && loss.at() - openedAt < STEADY.toNanos()) {
      report(loss.reason());
      if (System.nanoTime() - loss.at() < REOPEN_PAUSE.toNanos()) {
        return;
      }
    }
    try {
      queueReader = opener.open(queue, arrival -> reader.apply(arrival, settings));
      openedAt = System.nanoTime();
    } catch (IOException | ShutdownSignalException e) {
      report(CloseReasons.text(e));
    }
  }

  private void report(String reason) {
    if (!reason.equals(trouble)) {
      trouble = reason;
      log.warn("Cannot set up or read the queue {}, and will keep trying: {}", queue, trouble);
    }
  }

  boolean isTaking() {
    QueueReader current = queueReader;
    return current != null && current.isTaking();
  }

  private static Set<Topology.Binding> bindings(Source.Amqp settings) {
    return settings.keys().stream()
        .map(key -> new Topology.Binding(settings.exchange(), key))
        .collect(Collectors.toSet());
  }
}
