package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import org.jspecify.annotations.Nullable;

/** Extracts the broker's reply code and text from the client's exceptions. */
final class CloseReasons {
  private CloseReasons() {}

  /** The code with which the broker closed a channel or a connection; 0 if it did not. */
  static int code(Throwable failure) {
    Object close = close(failure);
    if (close instanceof AMQP.Channel.Close channel) {
      return channel.getReplyCode();
    }
    return close instanceof AMQP.Connection.Close connection ? connection.getReplyCode() : 0;
  }

  /** Whether the broker refused one operation, rather than went away. */
  static boolean isRefusal(Throwable failure) {
    return close(failure) instanceof AMQP.Channel.Close close
        && close.getReplyCode() != AMQP.REPLY_SUCCESS;
  }

  static String text(Throwable failure) {
    Object close = close(failure);
    if (close instanceof AMQP.Channel.Close channel) {
      return channel.getReplyText();
    } else if (close instanceof AMQP.Connection.Close connection) {
      return connection.getReplyText();
    }
    Throwable cause = failure.getCause();
    if (cause != null && (failure.getMessage() == null || failure instanceof RuntimeException)) {
      return text(cause);
    }
    return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }

  private static @Nullable Object close(@Nullable Throwable failure) {
    if (failure instanceof ShutdownSignalException signal) {
      return signal.getReason();
    }
    return failure == null ? null : close(failure.getCause());
  }
}
