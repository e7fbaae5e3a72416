package dev.squirrelmq.client.outbox;

import static dev.squirrelmq.client.jdbc.Database.places;

import dev.squirrelmq.client.jdbc.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of the outbox. A row is born leased to the instance that wrote it, so that relaying it
 * takes no claim. Leases only spare double work: every request can be repeated without harm.
 */
final class OutboxTable {
  static final Duration LEASE = Duration.ofSeconds(5);
  static final int PAGE = 500;

  private static final String SELECT_ROWS =
      """
      SELECT id, action, message, order_key, request_size, created_at, owner, leased_until
      FROM squirrel_outbox WHERE name = ?
      """;

  /** A lease that ends further ahead than a lease can was set by a wrong clock. */
  private static final String AVAILABLE = "(owner = ? OR leased_until NOT BETWEEN ? AND ?)";

  private final Database database;
  private final String name;
  private final String owner = UUID.randomUUID().toString();

  OutboxTable(Database database, String name) {
    this.database = database;
    this.name = name;
  }

  /** Commits the rows by themselves, on the thread's own connection if it holds one. */
  int[] addAlone(@Nullable Connection held, List<Intent> intents) throws SQLException {
    if (held != null) {
      try {
        return Database.followUp(held, connection -> add(connection, intents));
      } catch (SQLException cannotWrite) {
        // The connection of a read-only transaction may lead to a replica.
      }
    }
    return database.transaction(connection -> add(connection, intents));
  }

  int[] add(Connection connection, List<Intent> intents) throws SQLException {
    long now = System.currentTimeMillis();
    return Database.updateEach(
        connection,
        """
        INSERT INTO squirrel_outbox
          (name, action, message, order_key, request, request_size, created_at, owner, leased_until)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
        """,
        intents,
        intent -> {
          byte[] json = intent.json();
          return Arrays.asList(
              name,
              intent.action().stored(),
              intent.message(),
              intent.orderKey(),
              json,
              json.length,
              now,
              owner,
              now + LEASE.toMillis());
        });
  }

  /** The next rows that this instance may take, but for those whose order key is parked. */
  List<Row> available(long afterId) throws SQLException {
    return database.query(
        SELECT_ROWS
            + """
            AND parked = 0 AND id > ? AND %s
            AND (order_key IS NULL OR order_key NOT IN (
              SELECT order_key FROM squirrel_outbox
              WHERE name = ? AND parked = 1 AND order_key IS NOT NULL))
            ORDER BY id LIMIT %d
            """
                .formatted(AVAILABLE, PAGE),
        OutboxTable::row,
        name,
        afterId,
        availableNow(),
        name);
  }

  /** The rows for these messages, oldest first. A parked cancel or reschedule holds back none. */
  List<Row> about(Set<String> messages) throws SQLException {
    return database.query(
        SELECT_ROWS
            + "AND message IN (%s) AND (parked = 0 OR action = 'publish') ORDER BY id"
                .formatted(places(messages)),
        OutboxTable::row,
        name,
        messages);
  }

  boolean hasOrderKey(@Nullable Connection held, Set<String> keys) throws SQLException {
    return has(held, "order_key", keys);
  }

  boolean hasMessage(@Nullable Connection held, String message) throws SQLException {
    return has(held, "message", Set.of(message));
  }

  /** For each of these order keys, the first row before the last of the ids and not among them. */
  List<Map.Entry<String, Long>> firstOthers(Set<String> keys, List<Long> ids) throws SQLException {
    return database.query(
        """
        SELECT order_key, MIN(id) FROM squirrel_outbox
        WHERE name = ? AND order_key IN (%s) AND id < ? AND id NOT IN (%s)
        GROUP BY order_key
        """
            .formatted(places(keys), places(ids)),
        row -> Map.entry(row.getString(1), row.getLong(2)),
        name,
        keys,
        Collections.max(ids),
        ids);
  }

  /** Takes the rows that nobody else holds, and gives the requests of all that are now its own. */
  Map<Long, byte[]> claim(List<Row> rows) throws SQLException {
    long soon = System.currentTimeMillis() + LEASE.toMillis() / 2;
    lease(rows.stream().filter(r -> !r.owner().equals(owner) || r.leasedUntil() < soon).toList());
    List<Long> ids = rows.stream().map(Row::id).toList();
    String sql = "SELECT id, request FROM squirrel_outbox WHERE owner = ? AND id IN (%s)";
    return database
        .query(sql.formatted(places(ids)), r -> Map.entry(r.getLong(1), r.getBytes(2)), owner, ids)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  void lease(List<Row> rows) throws SQLException {
    long until = System.currentTimeMillis() + LEASE.toMillis();
    List<Object> available = availableNow();
    database.updateEach(
        "UPDATE squirrel_outbox SET owner = ?, leased_until = ? WHERE id = ? AND " + AVAILABLE,
        rows,
        row -> List.of(owner, until, row.id(), available));
  }

  void delete(List<Row> rows) throws SQLException {
    database.updateEach("DELETE FROM squirrel_outbox WHERE id = ?", rows, row -> List.of(row.id()));
  }

  void park(Row row, String error) throws SQLException {
    database.update(
        "UPDATE squirrel_outbox SET parked = 1, error = ? WHERE id = ?", error, row.id());
  }

  boolean unpark(long id) throws SQLException {
    String sql =
        """
        UPDATE squirrel_outbox SET parked = 0, error = NULL, leased_until = 0
        WHERE id = ? AND name = ? AND parked = 1
        """;
    return database.update(sql, id, name) > 0;
  }

  boolean discard(long id) throws SQLException {
    String sql = "DELETE FROM squirrel_outbox WHERE id = ? AND name = ? AND parked = 1";
    return database.update(sql, id, name) > 0;
  }

  List<Parked> parked() throws SQLException {
    return database.query(
        """
        SELECT id, action, message, created_at, error FROM squirrel_outbox
        WHERE name = ? AND parked = 1 ORDER BY id LIMIT 1000
        """,
        row ->
            new Parked(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                Instant.ofEpochMilli(row.getLong(4)),
                row.getString(5)),
        name);
  }

  Outbox.Status status() throws SQLException {
    String sql =
        """
        SELECT COUNT(*), SUM(parked), MIN(CASE WHEN parked = 0 THEN created_at END)
        FROM squirrel_outbox WHERE name = ?
        """;
    Database.Reader<Outbox.Status> status =
        row -> {
          long parked = row.getLong(2);
          long waiting = row.getLong(1) - parked;
          Instant oldest = waiting == 0 ? null : Instant.ofEpochMilli(row.getLong(3));
          return new Outbox.Status(waiting, parked, oldest);
        };
    return database.query(sql, status, name).get(0);
  }

  private boolean has(@Nullable Connection held, String column, Set<String> values)
      throws SQLException {
    String sql =
        "SELECT id FROM squirrel_outbox WHERE name = ? AND %s IN (%s) LIMIT 1"
            .formatted(column, places(values));
    List<Boolean> found =
        held == null
            ? database.query(sql, row -> true, name, values)
            : Database.query(held, sql, row -> true, name, values);
    return !found.isEmpty();
  }

  private List<Object> availableNow() {
    long now = System.currentTimeMillis();
    return List.of(owner, now, now + LEASE.multipliedBy(12).toMillis());
  }

  private static Row row(ResultSet row) throws SQLException {
    return new Row(
        row.getLong(1),
        Action.ofStored(row.getString(2)),
        row.getString(3),
        row.getString(4),
        row.getInt(5),
        Instant.ofEpochMilli(row.getLong(6)),
        row.getString(7),
        row.getLong(8));
  }
}
