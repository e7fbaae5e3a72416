package dev.squirrelmq.spring.rabbit;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Consumes one queue, which Squirrel declares. It subscribes again after losing its channel. */
final class ListenerQueueConsumer {
  private static final Logger log = LoggerFactory.getLogger(ListenerQueueConsumer.class);

  /** Squirrel declares the queue a moment after the subscription. */
  private static final Duration TIME_TO_APPEAR = Duration.ofSeconds(10);

  private static final Duration PAUSE = Duration.ofMillis(100);

  private final RabbitQueues broker;
  private final String queue;
  private final int credit;
  private final long createdAt = System.nanoTime();

  /** Bounded by the consumer's prefetch count. */
  private final BlockingQueue<UnackedMessage> arrived = new LinkedBlockingQueue<>();

  private @Nullable Channel channel;
  private String tag = "";
  private volatile boolean cancelled;
  private volatile boolean stopped;

  ListenerQueueConsumer(RabbitQueues broker, String queue, int credit) {
    this.broker = broker;
    this.queue = queue;
    this.credit = credit;
  }

  List<UnackedMessage> take(int most, Duration wait) throws InterruptedException {
    UnackedMessage first =
        arrived.poll((subscribe() ? wait : PAUSE).toMillis(), TimeUnit.MILLISECONDS);
    List<UnackedMessage> taken = new ArrayList<>();
    if (first != null) {
      taken.add(first);
      arrived.drainTo(taken, most - 1);
    }
    // The broker has already requeued the messages of a closed channel.
    taken.removeIf(message -> !message.channel().isOpen());
    return taken;
  }

  synchronized void stop() {
    stopped = true;
    try {
      if (channel != null && !cancelled) {
        channel.basicCancel(tag);
      }
    } catch (IOException | ShutdownSignalException e) {
      log.debug("The consumer of {} had ended already", queue);
    }
    requeueArrived();
  }

  synchronized void close() {
    if (channel != null) {
      abort(channel);
      channel = null;
    }
  }

  /** False while there is no consumer, and no reason to report that. */
  private synchronized boolean subscribe() {
    if (stopped || (channel != null && channel.isOpen() && !cancelled)) {
      return !stopped;
    }
    close();
    try {
      Channel opened = broker.newChannel();
      channel = opened;
      cancelled = false;
      opened.basicQos(credit);
      tag =
          opened.basicConsume(
              queue,
              false,
              (consumer, message) -> add(UnackedMessage.of(message, opened)),
              consumer -> cancelled = true);
      return true;
    } catch (IOException | TimeoutException | ShutdownSignalException e) {
      close();
      if (isMissingQueue(e) && System.nanoTime() - createdAt < TIME_TO_APPEAR.toNanos()) {
        return false;
      }
      throw new SquirrelException.Unavailable(
          "broker-unavailable",
          "RabbitMQ does not serve the queue " + queue + ": " + requireNonNullElse(e.getCause(), e),
          e);
    }
  }

  private void add(UnackedMessage message) {
    arrived.add(message);
    if (stopped) {
      requeueArrived();
    }
  }

  private void requeueArrived() {
    for (UnackedMessage next = arrived.poll(); next != null; next = arrived.poll()) {
      next.settle(UnackedMessage.Disposition.REQUEUED);
    }
  }

  private void abort(Channel open) {
    try {
      open.abort();
    } catch (IOException e) {
      log.debug("The channel of {} did not close cleanly", queue, e);
    }
  }

  private static boolean isMissingQueue(Exception failure) {
    return failure.getCause() instanceof ShutdownSignalException signal
        && signal.getReason() instanceof AMQP.Channel.Close close
        && close.getReplyCode() == AMQP.NOT_FOUND;
  }
}
