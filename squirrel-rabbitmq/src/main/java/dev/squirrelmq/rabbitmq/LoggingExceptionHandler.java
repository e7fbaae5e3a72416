package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Consumer;
import com.rabbitmq.client.ExceptionHandler;
import com.rabbitmq.client.TopologyRecoveryException;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what goes wrong on the client library's threads. Unlike the default, it closes nothing. */
final class LoggingExceptionHandler implements ExceptionHandler {
  private static final Logger log = LoggerFactory.getLogger(LoggingExceptionHandler.class);

  @Override
  public void handleUnexpectedConnectionDriverException(Connection lost, Throwable cause) {
    if (cause instanceof IOException) {
      // The virtual host reports a lost connection, in one line.
      log.debug("Lost a connection", cause);
    } else {
      report("connection", cause);
    }
  }

  @Override
  public void handleReturnListenerException(Channel channel, Throwable cause) {
    report("return listener", cause);
  }

  @Override
  public void handleConfirmListenerException(Channel channel, Throwable cause) {
    report("confirm listener", cause);
  }

  @Override
  public void handleBlockedListenerException(Connection connection, Throwable cause) {
    report("alarm listener", cause);
  }

  @Override
  public void handleConsumerException(
      Channel channel, Throwable cause, Consumer consumer, String tag, String method) {
    report("consumer", cause);
  }

  @Override
  public void handleConnectionRecoveryException(Connection connection, Throwable cause) {
    report("recovery", cause);
  }

  @Override
  public void handleChannelRecoveryException(Channel channel, Throwable cause) {
    report("recovery", cause);
  }

  @Override
  public void handleTopologyRecoveryException(
      Connection connection, Channel channel, TopologyRecoveryException cause) {
    report("recovery", cause);
  }

  private static void report(String part, Throwable cause) {
    log.error("A RabbitMQ {} has failed", part, cause);
  }
}
