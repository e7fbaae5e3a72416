package dev.squirrelmq.client.listener;

import org.jspecify.annotations.Nullable;

/** Thrown by a handler, or the cause of what it throws, to make the delivery dead at once. */
public class DoNotRetryException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public DoNotRetryException(String message) {
    super(message);
  }

  public DoNotRetryException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
