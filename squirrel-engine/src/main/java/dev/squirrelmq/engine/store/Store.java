package dev.squirrelmq.engine.store;

import java.util.Optional;
import java.util.function.Function;

/**
 * The truth. A store keeps rows and knows no rules: those are written once, in the engine, and hold
 * because all writes to one app take turns under {@link AppTable#lock}.
 */
public interface Store extends AutoCloseable {
  /** Runs work in one transaction, and returns once it is durable. One thread writes at a time. */
  <T> T write(Function<Tables, T> work);

  /** Runs work on one snapshot of what is committed. */
  <T> T read(Function<Tables, T> work);

  /** The time by which due times and leases go, the same on all nodes. */
  long now();

  /** How nodes that share this store work together; empty if it serves one process only. */
  Optional<Cluster> cluster();

  /** Whether so little room is left that it should go to finishing work, not to new messages. */
  boolean nearlyFull();

  Installation installation();

  @Override
  void close();

  /**
   * Random values made with the store.
   *
   * @param secret signs receipts
   */
  record Installation(String id, String secret) {
    @Override
    public String toString() {
      return id;
    }
  }
}
