package dev.squirrelmq.client.inbox;

import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.jdbc.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import javax.sql.DataSource;

/**
 * Makes a message's effect on the application's database happen once, by writing a mark in the same
 * transaction: a failure leaves none, a repeat finds it, and of two copies that race one waits.
 */
public final class JdbcInbox implements AutoCloseable {
  private final Database database;
  private final InboxTable table;
  private final InstantSource clock;
  private final Cleaner cleaner;

  private JdbcInbox(Builder settings) {
    database = new Database(settings.dataSource);
    table = new InboxTable(database);
    clock = settings.clock;
    database.requireDurableCommits();
    if (settings.createTables) {
      database.createTable("inbox");
    }
    cleaner = settings.startCleaner(table);
  }

  /** Starts to describe an inbox. It asks Squirrel which marks are still needed. */
  public static Builder builder(Squirrel squirrel, DataSource dataSource) {
    return new Builder(squirrel, dataSource);
  }

  /** Runs the work and marks the message in one new transaction; false, for a repeat, if not. */
  public boolean once(String subscription, String messageId, Work work) throws Exception {
    return database.transaction(
        connection -> {
          boolean first = mark(connection, subscription, messageId);
          if (first) {
            work.run(connection);
            Database.requireCommittable(connection);
          }
          return first;
        });
  }

  /**
   * Marks a message in the caller's own transaction, before the work.
   *
   * @return false if it is a repeat, whose work must be skipped
   */
  public boolean mark(Connection connection, String subscription, String messageId)
      throws SQLException {
    Rules.label("subscription", subscription);
    Rules.label("messageId", messageId);
    if (connection.getAutoCommit()) {
      throw new SQLException("a mark needs a transaction, or it would outlive failed work");
    }
    return table.add(connection, subscription, messageId, clock.millis());
  }

  /** Removes the marks that are no longer needed. This also happens by itself, once an hour. */
  public void cleanUp() {
    cleaner.run();
  }

  @Override
  public void close() {
    cleaner.close();
  }

  /** A message's effect, made through the given connection. */
  @FunctionalInterface
  public interface Work {
    void run(Connection connection) throws Exception;
  }

  /** Collects an inbox's settings. */
  public static final class Builder extends InboxBuilder<Builder> {
    private final DataSource dataSource;
    private boolean createTables = true;

    private Builder(Squirrel squirrel, DataSource dataSource) {
      super(squirrel);
      this.dataSource = dataSource;
    }

    /** Whether to create the table {@code squirrel_inbox} if it is missing; on by default. */
    public Builder createTables(boolean createTables) {
      this.createTables = createTables;
      return this;
    }

    public JdbcInbox start() {
      return new JdbcInbox(this);
    }

    @Override
    Builder self() {
      return this;
    }
  }
}
