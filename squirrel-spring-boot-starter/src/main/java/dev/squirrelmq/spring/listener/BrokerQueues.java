package dev.squirrelmq.spring.listener;

import dev.squirrelmq.Inlet;

/** A broker whose queues feed listeners. */
public interface BrokerQueues {
  /**
   * Starts to take a queue's messages. It does no I/O: the first pull connects.
   *
   * @param receipts where they are settled
   * @param credit how many may be unsettled at a time
   */
  Feed open(String queue, Inlet receipts, int credit);

  /** One queue's messages. */
  interface Feed extends Inlet, AutoCloseable {
    /** Stops consuming, and requeues the messages that have not been pulled. */
    void stop();

    @Override
    void close();
  }
}
