package dev.squirrelmq.client.jdbc;

import java.sql.SQLException;

/** The application's own database failed the outbox or the inbox. */
public final class DatabaseException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public DatabaseException(String what, SQLException cause) {
    super(what + ": " + cause.getMessage(), cause);
  }
}
