package dev.squirrelmq.client.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The databases that the outbox and the inbox can reach on their own threads, also after a restart.
 * A row in any other database would never be relayed, so a connection to one is refused.
 */
public final class Databases {
  private final Supplier<List<Database>> catalog;
  private final @Nullable DataSource primary;
  private final String remedy;
  private volatile List<Database> known = List.of();

  /**
   * @param catalog lists the databases. It is asked again every few seconds, as tenants come and go
   * @param primary the data source of the database that gets the tables at the start
   * @param remedy a sentence that tells the user how to add a database to the catalog
   */
  public Databases(Supplier<List<Database>> catalog, @Nullable DataSource primary, String remedy) {
    this.catalog = catalog;
    this.primary = primary;
    this.remedy = remedy;
    refresh();
  }

  public static Databases of(DataSource dataSource) {
    List<Database> one = List.of(new Database("default", dataSource, false));
    return new Databases(
        () -> one, dataSource, "Start an outbox or an inbox of its own for each database.");
  }

  /** Reads the catalog again. A database that is still listed keeps what is known about it. */
  public List<Database> refresh() {
    List<Database> listed = catalog.get();
    synchronized (this) {
      var before = new IdentityHashMap<DataSource, Database>();
      known.forEach(database -> before.put(database.dataSource(), database));
      known = listed.stream().map(it -> before.getOrDefault(it.dataSource(), it)).toList();
      return known;
    }
  }

  public @Nullable Database primary() {
    return get(primary);
  }

  public @Nullable Database get(@Nullable DataSource dataSource) {
    return known.stream().filter(it -> it.dataSource() == dataSource).findFirst().orElse(null);
  }

  /**
   * The database that the connection leads to.
   *
   * @param origin the data source that the connection probably came from, which spares a search
   * @throws IllegalStateException if that is none of these databases
   */
  public Database require(Connection connection, @Nullable DataSource origin) throws SQLException {
    if (Location.isSharded(connection)) {
      throw new IllegalStateException(
          "Squirrel's outbox and inbox do not work through ShardingSphere, which cannot commit their"
              + " rows together with those of another shard. Use a transaction on a plain"
              + " DataSource, or give up the promises with squirrel.outbox.enabled=false and"
              + " squirrel.inbox.type=none.");
    }
    if (origin != null && get(origin) == null) {
      refresh();
    }
    Database likely = get(origin == null ? primary : origin);
    if (likely != null && likely.knownLocation() == null) {
      likely.locate();
    }
    Database found = find(connection, origin);
    return found != null ? found : search(connection);
  }

  /** The same among the databases that have been reached so far; null if it is none of them. */
  public @Nullable Database find(Connection connection, @Nullable DataSource origin)
      throws SQLException {
    String address = Location.addressOf(connection);
    List<Database> there =
        known.stream()
            .filter(database -> database.isAt(address))
            .sorted(Comparator.comparing(database -> database.dataSource() != origin))
            .toList();
    if (there.size() > 1) {
      Location location = Location.of(connection);
      for (Database database : there) {
        if (location.equals(database.knownLocation())) {
          return database;
        }
      }
    }
    return there.isEmpty() ? null : there.get(0);
  }

  /** Asks each database where it is. That may have changed, as some drivers follow a failover. */
  private Database search(Connection connection) throws SQLException {
    String address = Location.addressOf(connection);
    List<Database> untriedFirst = new ArrayList<>(refresh());
    untriedFirst.sort(Comparator.comparing(database -> database.knownLocation() != null));
    IllegalStateException refusal =
        new IllegalStateException(
            "The transaction is on "
                + address
                + ", a database that Squirrel's outbox and inbox cannot reach by themselves, as"
                + " they must after a crash. "
                + remedy);
    for (Database database : untriedFirst) {
      try {
        if (database.locate().address().equals(address)) {
          return database;
        }
      } catch (SQLException | RuntimeException unreachable) {
        refusal.addSuppressed(unreachable);
      }
    }
    throw refusal;
  }
}
