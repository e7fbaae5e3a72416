package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.ShutdownSignalException;
import dev.squirrelmq.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Publishes into one virtual host, on a connection and a thread of its own, since an alarm blocks
 * both. Each destination has its own channel, so that the broker's refusal of one hits no other.
 */
final class ConfirmingPublisher implements AutoCloseable {
  private static final Duration CONFIRM_PATIENCE = Duration.ofSeconds(60);
  private static final long RECONNECT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final Confirmation NO_CONFIRM =
      new Confirmation.Unknown("no confirm within " + Durations.format(CONFIRM_PATIENCE));
  private static final Confirmation STOPPING = new Confirmation.Unknown("the node is stopping");

  private final BrokerClient brokerClient;
  private final String virtualHost;

  // Its queue is bounded by the senders: a subscription's concurrency, or a queue's prefetch.
  private final ThreadPoolExecutor writer =
      new ThreadPoolExecutor(
          0, 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), BrokerClient.threads("publish"));
  private volatile @Nullable Session session;
  private @Nullable IOException connectFailure;
  private long connectFailedAt;

  ConfirmingPublisher(BrokerClient brokerClient, String virtualHost) {
    this.brokerClient = brokerClient;
    this.virtualHost = virtualHost;
  }

  /** Never blocks, and always completes normally. */
  CompletableFuture<Confirmation> publish(OutboundMessage message) {
    Session current = session;
    String alarm = current != null && current.link.isOpen() ? current.alarm : null;
    if (alarm != null) {
      return CompletableFuture.completedFuture(
          new Confirmation.Unknown("it blocks publishers: " + alarm));
    }
    CompletableFuture<Confirmation> confirmation = new CompletableFuture<>();
    try {
      writer.execute(() -> write(message, confirmation));
    } catch (RejectedExecutionException e) {
      confirmation.complete(STOPPING);
    }
    return confirmation.completeOnTimeout(
        NO_CONFIRM, CONFIRM_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    writer.shutdown();
    Session current = session;
    if (current != null) {
      current.link.close();
    }
  }

  private void write(OutboundMessage message, CompletableFuture<Confirmation> confirmation) {
    try {
      if (writer.isShutdown()) {
        confirmation.complete(STOPPING);
      } else if (!confirmation.isDone()) {
        session().publish(message, confirmation);
      }
    } catch (IOException | ShutdownSignalException e) {
      confirmation.complete(new Confirmation.Unknown(CloseReasons.text(e)));
    } finally {
      flushUnlessMoreFollows();
    }
  }

  private void flushUnlessMoreFollows() {
    Session current = session;
    if (current != null && writer.getQueue().isEmpty()) {
      try {
        current.link.outbound().flush();
      } catch (IOException broken) {
        // Closing makes the channels complete the confirms that they still await.
        current.link.close();
      }
    }
  }

  /**
   * A failed connect also fails the messages queued behind it, so that they do not each wait for a
   * connect.
   */
  private Session session() throws IOException {
    Session current = session;
    if (current != null && current.link.isOpen()) {
      return current;
    }
    if (connectFailure != null && System.nanoTime() - connectFailedAt < RECONNECT_NANOS) {
      throw connectFailure;
    }
    try {
      current = new Session(brokerClient.connectToPublish(virtualHost));
    } catch (IOException e) {
      connectFailure = e;
      connectFailedAt = System.nanoTime();
      throw e;
    }
    session = current;
    if (writer.isShutdown()) {
      current.link.close();
    }
    return current;
  }

  /** The state that lasts as long as one connection. */
  private static final class Session {
    private final BrokerConnection link;
    private final Map<OutboundMessage.Destination, ConfirmingChannel> channels = new HashMap<>();
    private volatile @Nullable String alarm;
    private volatile int largestBody = Integer.MAX_VALUE;

    Session(BrokerConnection link) {
      this.link = link;
      link.connection().addBlockedListener(reason -> alarm = reason, () -> alarm = null);
    }

    void publish(OutboundMessage message, CompletableFuture<Confirmation> confirmation)
        throws IOException {
      if (message.size() > largestBody) {
        confirmation.complete(ConfirmingChannel.bodyTooLarge(largestBody));
      } else {
        channel(message.to()).publish(message, confirmation);
      }
    }

    private ConfirmingChannel channel(OutboundMessage.Destination destination) throws IOException {
      ConfirmingChannel channel = channels.get(destination);
      if (channel == null || !channel.isOpen()) {
        int channelMax = link.connection().getChannelMax();
        if (channelMax > 0 && channels.size() >= channelMax) {
          channels.values().removeIf(ConfirmingChannel::closeIfIdle);
        }
        channel = new ConfirmingChannel(link, limit -> largestBody = limit);
        channels.put(destination, channel);
      }
      return channel;
    }
  }
}
