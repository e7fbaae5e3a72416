package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection that can be closed in bounded time, even while the broker does not read it. */
final class BrokerConnection implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(BrokerConnection.class);
  private static final int GOODBYE_MILLIS = 2_000;

  private final Connection connection;
  private final BrokerSocket socket;
  private final Executor background;

  BrokerConnection(Connection connection, BrokerSocket socket, Executor background) {
    this.connection = connection;
    this.socket = socket;
    this.background = background;
  }

  Connection connection() {
    return connection;
  }

  InboundFrames inbound() {
    return socket.inbound();
  }

  OutboundFrames outbound() {
    return socket.outbound();
  }

  boolean isOpen() {
    return connection.isOpen();
  }

  Channel newChannel() throws IOException {
    return connection
        .openChannel()
        .orElseThrow(() -> new IOException("the connection has reached the broker's channel_max"));
  }

  /** Closes a channel that may be closed already. */
  static void close(Channel channel) {
    try {
      channel.abort();
    } catch (IOException e) {
      log.debug("A channel did not close cleanly", e);
    }
  }

  @Override
  public void close() {
    CompletableFuture.runAsync(() -> connection.abort(GOODBYE_MILLIS), background)
        .exceptionally(failure -> null)
        .completeOnTimeout(null, GOODBYE_MILLIS, TimeUnit.MILLISECONDS)
        .join();
    try (socket) {
      socket.setSoLinger(true, 0);
    } catch (IOException e) {
      log.trace("The socket is closed already", e);
    }
  }
}
