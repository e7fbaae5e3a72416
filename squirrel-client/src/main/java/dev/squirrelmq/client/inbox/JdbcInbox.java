package dev.squirrelmq.client.inbox;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.jdbc.Databases;
import dev.squirrelmq.client.jdbc.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Makes a message's effect on the application's database happen once, by writing a mark in the same
 * transaction. A failure leaves no mark, and a repeat finds the mark. If two copies of a message
 * arrive together, the second waits for the first.
 */
public final class JdbcInbox implements AutoCloseable {
  private final Databases databases;
  private final InboxTables tables;
  private final InstantSource clock;
  private final InboxCleaner cleaner;

  private JdbcInbox(Builder settings) {
    databases = settings.databases;
    tables = new InboxTables(databases, settings.createTables);
    clock = settings.clock;
    cleaner = settings.startCleaner(tables::all);
  }

  /** Starts to describe an inbox. It asks Squirrel which marks are still needed. */
  public static Builder builder(Squirrel squirrel, DataSource dataSource) {
    return new Builder(squirrel, Databases.of(dataSource));
  }

  /** An inbox over several databases. Each mark is written to that of its transaction. */
  public static Builder builder(Squirrel squirrel, Databases databases) {
    return new Builder(squirrel, databases);
  }

  /**
   * Runs the work and marks the message in one new transaction. Skips a repeat, and then returns
   * false.
   */
  public boolean once(String subscription, String messageId, Work work) throws Exception {
    return requireNonNull(databases.primary(), "the inbox has no primary database")
        .transaction(
            connection -> {
              Mark mark = tryMark(connection, null, subscription, messageId);
              if (mark != null) {
                work.run(connection);
                mark.verify();
              }
              return mark != null;
            });
  }

  /**
   * Marks a message in the caller's own transaction, before the work.
   *
   * @return false if it is a repeat, whose work must be skipped
   */
  public boolean mark(Connection connection, String subscription, String messageId)
      throws SQLException {
    return tryMark(connection, null, subscription, messageId) != null;
  }

  /**
   * As {@link #mark}, but gives the mark, to {@linkplain Mark#verify verify} it after the work.
   *
   * @param origin the data source that the connection probably came from; null for the primary one
   * @return null if it is a repeat
   */
  public @Nullable Mark tryMark(
      Connection connection, @Nullable DataSource origin, String subscription, String messageId)
      throws SQLException {
    Rules.label("subscription", subscription);
    Rules.label("messageId", messageId);
    if (connection.getAutoCommit()) {
      throw new SQLException("a mark needs a transaction, or it would outlive failed work");
    }
    InboxTable table = tables.require(connection, origin);
    long now = clock.millis();
    return table.add(connection, subscription, messageId, now)
        ? new Mark(table, connection, subscription, messageId, now)
        : null;
  }

  /** The subscriptions under which the message has a mark. It also works on a replica. */
  public List<String> marksOf(Connection connection, List<String> subscriptions, String messageId)
      throws SQLException {
    String table = Table.INBOX.find(connection);
    return table == null
        ? List.of()
        : InboxTable.marksOf(connection, table, subscriptions, messageId);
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
    private final Databases databases;
    private boolean createTables = true;

    private Builder(Squirrel squirrel, Databases databases) {
      super(squirrel);
      this.databases = databases;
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
