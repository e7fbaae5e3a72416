package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects one channel's acknowledgements from any thread, and sends them in batches. */
final class Acknowledgements {
  private static final Logger log = LoggerFactory.getLogger(Acknowledgements.class);

  private final Channel channel;
  private final Executor background;
  private final NavigableSet<Long> open = new TreeSet<>();
  private final NavigableSet<Long> finished = new TreeSet<>();
  private boolean flushDue;

  /** This lock is held while sending, because acknowledging a tag twice closes the channel. */
  private final Object sending = new Object();

  Acknowledgements(Channel channel, Executor background) {
    this.channel = channel;
    this.background = background;
  }

  /**
   * Registers each delivery in order, so that a multiple acknowledgement never covers an open one.
   */
  synchronized void expect(long tag) {
    open.add(tag);
  }

  synchronized void finish(long tag) {
    open.remove(tag);
    finished.add(tag);
    if (!flushDue) {
      flushDue = true;
      background.execute(this::flush);
    }
  }

  synchronized boolean noneOpen() {
    return open.isEmpty();
  }

  void flush() {
    synchronized (sending) {
      Long upTo;
      List<Long> beyond;
      synchronized (this) {
        long firstOpen = open.isEmpty() ? Long.MAX_VALUE : open.first();
        upTo = finished.lower(firstOpen);
        beyond = List.copyOf(finished.tailSet(firstOpen));
        finished.clear();
        flushDue = false;
      }
      try {
        if (upTo != null) {
          channel.basicAck(upTo, true);
        }
        for (long tag : beyond) {
          channel.basicAck(tag, false);
        }
      } catch (IOException | ShutdownSignalException e) {
        log.debug("The channel has closed, so the broker will deliver these again", e);
      }
    }
  }
}
