package dev.squirrelmq.client.outbox;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.jdbc.DatabaseException;
import dev.squirrelmq.client.jdbc.Databases;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Writes publishes, cancels and reschedules into the application's transaction, and relays them to
 * Squirrel right after the commit, in order per order key. If an instance dies, another instance
 * relays its rows.
 */
public final class Outbox implements AutoCloseable {
  private static final int PARKED_LIMIT = 1000;

  private final Squirrel direct;
  private final Databases databases;
  private final InstantSource clock;
  private final Transactions transactions;
  private final Relays relays;

  private Outbox(Builder settings, String name) {
    direct = settings.squirrel;
    databases = settings.databases;
    clock = settings.clock;
    transactions = settings.transactions;
    Consumer<Parked> onParked = settings.onParked;
    relays =
        new Relays(
            databases,
            settings.createTables,
            database -> {
              var table = new OutboxTable(database, name, database.equals(databases.primary()));
              return new Relay(table, new OutboxSender(direct, table, onParked));
            });
  }

  public static Builder builder(Squirrel squirrel, DataSource dataSource) {
    return new Builder(squirrel, Databases.of(dataSource));
  }

  /** An outbox over several databases. Each row is written to that of its transaction. */
  public static Builder builder(Squirrel squirrel, Databases databases) {
    return new Builder(squirrel, databases);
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
   * A Squirrel that writes to the given connection, which must lead to one of the outbox's
   * databases. Call {@link #relayNow} after the commit, or the rows wait for up to a second.
   */
  public Squirrel on(Connection connection) {
    Transaction transaction = new Borrowed(connection);
    return view(() -> transaction);
  }

  /** Runs the work in a new transaction, and relays what it published once that has committed. */
  public void transaction(Work work) throws SQLException {
    requireNonNull(databases.primary(), "the outbox has no primary database")
        .wholeTransaction(
            connection -> {
              work.run(connection, on(connection));
              return true;
            });
    relayNow();
  }

  /** Looks for rows to relay, without waiting for the result. */
  public void relayNow() {
    relays.all().forEach(Relay::wake);
  }

  /** The sum over all databases, except those that are {@link #unreachable}. */
  public Status status() {
    return statusByDatabase().values().stream().reduce(new Status(0, 0, null), Status::plus);
  }

  /** The status of each database that has the table, by the name of its data source. */
  public Map<String, Status> statusByDatabase() {
    return unchecked(() -> relays.readEach(OutboxTable::status));
  }

  /** By the name of its data source, why the rows of a database cannot be read. */
  public Map<String, String> unreachable() {
    return relays.unreachable();
  }

  /** The 1000 oldest parked rows. */
  public List<Parked> parked() {
    return unchecked(() -> relays.readEach(table -> table.parked(PARKED_LIMIT))).values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparing(Parked::createdAt))
        .limit(PARKED_LIMIT)
        .toList();
  }

  /** Relays a parked row again, once the cause is fixed; false if there is none with this id. */
  public boolean retry(long id) {
    return unchecked(() -> relays.changeParked(id, table -> table.unpark(id)));
  }

  /** Deletes a parked row, which frees its order key; false if there is none with this id. */
  public boolean discard(long id) {
    return unchecked(() -> relays.changeParked(id, table -> table.discard(id)));
  }

  /** Relays what has been committed, for up to five seconds. The rest stays in the tables. */
  @Override
  public void close() {
    relays.close();
  }

  private Squirrel view(Transactions source) {
    return new TransactionalSquirrel(direct, relays, source, clock);
  }

  static <T extends @Nullable Object> T unchecked(Query<T> query) {
    try {
      return query.run();
    } catch (SQLException e) {
      throw new DatabaseException("cannot use the table squirrel_outbox", e);
    }
  }

  interface Query<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  /** Database writes and publishes that commit or roll back together. */
  @FunctionalInterface
  public interface Work {
    void run(Connection connection, Squirrel squirrel) throws SQLException;
  }

  /** How many rows wait to be relayed and since when, and how many are parked. */
  public record Status(long waiting, long parked, @Nullable Instant oldestWaitingAt) {
    private Status plus(Status other) {
      Instant oldest =
          Stream.of(oldestWaitingAt, other.oldestWaitingAt)
              .filter(Objects::nonNull)
              .min(Comparator.naturalOrder())
              .orElse(null);
      return new Status(waiting + other.waiting, parked + other.parked, oldest);
    }
  }

  /** A connection whose commit the outbox does not see. */
  private record Borrowed(Connection connection) implements Transaction {
    @Override
    public void afterCommit(Runnable action) {}
  }

  /** Collects an outbox's settings. */
  public static final class Builder {
    private final Squirrel squirrel;
    private final Databases databases;
    private @Nullable String name;
    private Transactions transactions = () -> null;
    private boolean createTables = true;
    private InstantSource clock = InstantSource.system();
    private Consumer<Parked> onParked = parked -> {};

    private Builder(Squirrel squirrel, Databases databases) {
      this.squirrel = squirrel;
      this.databases = databases;
    }

    /**
     * The name of the service that owns the rows; required. Instances with one name relay each
     * other's rows under their own token, so each service needs a name of its own.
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

    /** The clock that turns a delay into a due time at the call; the system's clock by default. */
    public Builder clock(InstantSource clock) {
      this.clock = clock;
      return this;
    }

    /** Called for each row that this instance parks, besides the error in the log. */
    public Builder onParked(Consumer<Parked> onParked) {
      this.onParked = onParked;
      return this;
    }

    public Outbox start() {
      if (name == null) {
        throw new IllegalStateException(
            "The outbox needs a name, or it could relay another service's rows under this one's"
                + " token. Call name(...) with the service's name; name(\"default\") takes over the"
                + " rows of an earlier release's outbox that had none.");
      }
      return new Outbox(this, name);
    }
  }
}
