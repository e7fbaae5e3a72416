package dev.squirrelmq.engine.spi.store;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** What nodes that share a store need to work together. */
public interface Cluster {
  /** How long a node counts as alive after a heartbeat. */
  Duration LEASE = Duration.ofSeconds(10);

  /** Node ids that are alive at one time differ modulo this, and so can be part of message ids. */
  int WORKERS = 1024;

  /** Registers this process under a node id that is never used again. */
  long join();

  /**
   * Renews a node's lease, and removes the nodes whose lease is over together with what they owned.
   *
   * @param leaving whether it wants no more subscriptions
   * @return the live nodes; without this one if its own lease was over
   */
  List<Member> heartbeat(long nodeId, boolean leaving);

  void leave(long nodeId);

  /** Takes the subscriptions that nobody owns, and returns those of them that the node now has. */
  Set<Long> acquire(long nodeId, Collection<Long> subscriptionIds);

  void release(long nodeId, Collection<Long> subscriptionIds);

  /** Tells the other nodes. A signal may be lost. */
  void announce(Collection<Signal> signals);

  /**
   * Hears other nodes until the store closes; {@code onGap} runs when signals may have been lost.
   */
  void listen(Consumer<Signal> onSignal, Runnable onGap);

  /** A live node. */
  record Member(long id, boolean leaving) {}
}
