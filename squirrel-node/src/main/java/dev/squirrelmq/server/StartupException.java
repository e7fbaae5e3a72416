package dev.squirrelmq.server;

/** A node cannot start. The message is one line that names the cause, and holds no secret. */
public final class StartupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public StartupException(String message) {
    super(message);
  }

  public StartupException(String message, Throwable cause) {
    super(message, cause);
  }
}
