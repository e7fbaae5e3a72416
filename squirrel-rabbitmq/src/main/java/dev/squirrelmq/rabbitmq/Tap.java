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
final class Tap {
  private static final Logger log = LoggerFactory.getLogger(Tap.class);
  private static final long CLOSE_SECONDS = 2;
  private static final Duration REOPEN_PAUSE = Duration.ofSeconds(1);

  /** A consumer that is lost again within this time has the same trouble, which is logged once. */
  private static final Duration STEADY = Duration.ofSeconds(3);

  /** Starts to consume a queue. */
  interface Opener {
    Inflow open(String queue, Function<Arrival, Job> reader) throws IOException;
  }

  private final String queue;
  private final Map<String, Object> arguments;
  private final Opener opener;
  private final BiFunction<Arrival, Source.Settings, Job> reader;
  private final Set<Topology.Binding> asked = ConcurrentHashMap.newKeySet();
  private volatile Source.Settings settings;
  private volatile boolean retired;
  private volatile @Nullable Inflow inflow;
  private Set<Topology.Binding> inPlace = Set.of();
  private @Nullable String trouble;
  private long openedAt;

  Tap(
      String queue,
      Map<String, Object> arguments,
      Source.Settings settings,
      Opener opener,
      BiFunction<Arrival, Source.Settings, Job> reader) {
    this.queue = queue;
    this.arguments = arguments;
    this.settings = settings;
    this.opener = opener;
    this.reader = reader;
    asked.addAll(bindings(settings));
  }

  void want(Source.Settings wanted) {
    settings = wanted;
    retired = false;
    asked.addAll(bindings(wanted));
  }

  /** Notes bindings that may be left from an earlier time. */
  void undo(Source.Settings former) {
    asked.addAll(bindings(former));
  }

  /** Whether it is wanted, and has no other bindings than the wanted ones. */
  boolean isTidy() {
    return !retired && asked.equals(bindings(settings));
  }

  /** Has it unbound, read to the end and deleted. */
  void retire() {
    retired = true;
  }

  boolean isRetired() {
    return retired;
  }

  /** Takes no more, and completes once what was taken is settled. */
  CompletableFuture<Void> finish() {
    Inflow current = inflow;
    return current == null ? CompletableFuture.completedFuture(null) : current.finish();
  }

  /**
   * Works towards what is wanted. A refusal, such as for an exchange that is missing for now, holds
   * up no other tap.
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
      if (!Reasons.isRefusal(e)) {
        throw e;
      }
      report(Reasons.text(e));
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
    Inflow current = inflow;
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
    Inflow before = inflow;
    Inflow.Loss loss = before == null ? null : before.loss();
    // A consumer that did not last may have been ended by its first message, and would be again.
    if (loss != null && loss.at() - openedAt < STEADY.toNanos()) {
      report(loss.reason());
      if (System.nanoTime() - loss.at() < REOPEN_PAUSE.toNanos()) {
        return;
      }
    }
    try {
      inflow = opener.open(queue, arrival -> reader.apply(arrival, settings));
      openedAt = System.nanoTime();
    } catch (IOException | ShutdownSignalException e) {
      report(Reasons.text(e));
    }
  }

  private void report(String reason) {
    if (!reason.equals(trouble)) {
      trouble = reason;
      log.warn("Cannot set up or read the queue {}, and will keep trying: {}", queue, trouble);
    }
  }

  boolean isTaking() {
    Inflow current = inflow;
    return current != null && current.isTaking();
  }

  private static Set<Topology.Binding> bindings(Source.Settings settings) {
    return settings.keys().stream()
        .map(key -> new Topology.Binding(settings.exchange(), key))
        .collect(Collectors.toSet());
  }
}
