package dev.squirrelmq.client.outbox;

import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.jdbc.Database;
import dev.squirrelmq.client.jdbc.DatabaseException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Writes publishes, cancels and reschedules into the application's transaction, and relays them to
 * Squirrel right after the commit, in order per order key. What an instance leaves behind is
 * relayed by the others, or by its successor.
 */
public final class Outbox implements AutoCloseable {
  private final Squirrel direct;
  private final Database database;
  private final OutboxTable table;
  private final InstantSource clock;
  private final Transactions transactions;
  private final Relay relay;

  private Outbox(Builder settings) {
    direct = settings.squirrel;
    database = new Database(settings.dataSource);
    table = new OutboxTable(database, settings.name);
    clock = settings.clock;
    transactions = settings.transactions;
    database.requireDurableCommits();
    if (settings.createTables) {
      database.createTable("outbox");
    }
    relay = new Relay(table, new Courier(direct, table, settings.onParked));
  }

  public static Builder builder(Squirrel squirrel, DataSource dataSource) {
    return new Builder(squirrel, dataSource);
  }

  /**
   * The Squirrel for application code, which joins the {@linkplain Builder#transactions current
   * transaction}. Outside one a call goes straight to Squirrel, unless it would overtake a row.
   *
   * <p>What is written to the outbox is answered before Squirrel has seen it. A publish then has
   * the id {@code key:IDEMPOTENCY_KEY}, which cancel and reschedule accept at once, and counts no
   * subscriptions; the trace from a cancel or reschedule holds only the id and the new state.
   */
  public Squirrel squirrel() {
    return view(transactions);
  }

  /**
   * A Squirrel that writes to the given connection. Call {@link #relayNow} after the commit, or the
   * rows wait for up to a second.
   */
  public Squirrel on(Connection connection) {
    Transaction transaction = new Borrowed(connection);
    return view(() -> transaction);
  }

  /** Runs the work in a new transaction, and relays what it published once that has committed. */
  public void transaction(Work work) throws SQLException {
    database.transaction(
        connection -> {
          work.run(connection, on(connection));
          Database.requireCommittable(connection);
          return true;
        });
    relayNow();
  }

  /** Looks for rows to relay, without waiting for the result. */
  public void relayNow() {
    relay.wake();
  }

  public Status status() {
    return unchecked(table::status);
  }

  /** The 1000 oldest parked rows. */
  public List<Parked> parked() {
    return unchecked(table::parked);
  }

  /** Relays a parked row again, once the cause is fixed; false if there is none with this id. */
  public boolean retry(long id) {
    boolean found = unchecked(() -> table.unpark(id));
    relayNow();
    return found;
  }

  /** Deletes a parked row, which frees its order key; false if there is none with this id. */
  public boolean discard(long id) {
    boolean found = unchecked(() -> table.discard(id));
    relayNow();
    return found;
  }

  /** Relays what has been committed, for up to five seconds. The rest stays in the table. */
  @Override
  public void close() {
    relay.close();
  }

  private Squirrel view(Transactions source) {
    return new TransactionalSquirrel(direct, table, source, clock, relay::wake);
  }

  static <T> T unchecked(Query<T> query) {
    try {
      return query.run();
    } catch (SQLException e) {
      throw new DatabaseException("cannot use the table squirrel_outbox", e);
    }
  }

  interface Query<T> {
    T run() throws SQLException;
  }

  /** Database writes and publishes that stand or fall together. */
  @FunctionalInterface
  public interface Work {
    void run(Connection connection, Squirrel squirrel) throws SQLException;
  }

  /** How many rows wait to be relayed and since when, and how many are parked. */
  public record Status(long waiting, long parked, @Nullable Instant oldestWaitingAt) {}

  /** A connection whose commit the outbox does not see. */
  private record Borrowed(Connection connection) implements Transaction {
    @Override
    public void afterCommit(Runnable action) {}
  }

  /** Collects an outbox's settings. */
  public static final class Builder {
    private final Squirrel squirrel;
    private final DataSource dataSource;
    private String name = "default";
    private Transactions transactions = () -> null;
    private boolean createTables = true;
    private InstantSource clock = InstantSource.system();
    private Consumer<Parked> onParked = parked -> {};

    private Builder(Squirrel squirrel, DataSource dataSource) {
      this.squirrel = squirrel;
      this.dataSource = dataSource;
    }

    /**
     * Whose rows these are; {@code default} by default. Instances with one name share the work, so
     * services that share a database but not a key need a name each.
     */
    public Builder name(String name) {
      Rules.label("the outbox's name", name);
      this.name = name;
      return this;
    }

    /** Where {@link Outbox#squirrel} finds the current transaction; nowhere by default. */
    public Builder transactions(Transactions transactions) {
      this.transactions = transactions;
      return this;
    }

    /** Whether to create the table {@code squirrel_outbox} if it is missing; on by default. */
    public Builder createTables(boolean createTables) {
      this.createTables = createTables;
      return this;
    }

    /** What turns a delay into a due time at the call; the system's clock by default. */
    public Builder clock(InstantSource clock) {
      this.clock = clock;
      return this;
    }

    /** Told of each row that this instance parks, besides the error in the log. */
    public Builder onParked(Consumer<Parked> onParked) {
      this.onParked = onParked;
      return this;
    }

    public Outbox start() {
      return new Outbox(this);
    }
  }
}
