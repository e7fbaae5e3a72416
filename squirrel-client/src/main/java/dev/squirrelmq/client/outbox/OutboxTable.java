package dev.squirrelmq.client.outbox;

import static dev.squirrelmq.client.jdbc.Database.places;
import static java.util.Objects.requireNonNull;

import dev.squirrelmq.client.jdbc.Database;
import dev.squirrelmq.client.jdbc.Location;
import dev.squirrelmq.client.jdbc.Table;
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
 * The SQL of the outbox in one database. A new row is already leased to the instance that wrote it,
 * so that instance need not claim it. Leases only prevent duplicate work, since every request is
 * idempotent.
 */
final class OutboxTable {
  static final Duration LEASE = Duration.ofSeconds(5);
  static final int PAGE = 500;

  private static final String COLUMNS =
      "id, action, message, order_key, request_size, created_at, owner, leased_until";

  /** Row ids stay below this bit. The bits above it tell the databases' parked rows apart. */
  private static final int ROW_ID_BITS = 40;

  /** A lease that ends too far in the future was set by a wrong clock, and counts as expired. */
  private static final String AVAILABLE = "(owner = ? OR leased_until NOT BETWEEN ? AND ?)";

  private final Database database;
  private final String name;
  private final String owner = UUID.randomUUID().toString();
  private final long idPrefix;

  /** The name with its schema, once the table is known to exist. */
  private volatile @Nullable String table;

  OutboxTable(Database database, String name, boolean primary) {
    this.database = database;
    this.name = name;
    this.idPrefix = primary ? 0 : (1L + Math.floorMod(database.name().hashCode(), 8_000_000));
  }

  Database database() {
    return database;
  }

  /** Looks for the table, unless it has been found before. */
  boolean exists() throws SQLException {
    if (table == null) {
      if (database.knownLocation() == null) {
        database.locate();
      }
      String found = Table.OUTBOX.find(database);
      if (found != null) {
        table = found;
      }
    }
    return table != null;
  }

  void createIfMissing() throws SQLException {
    if (!exists()) {
      table = Table.OUTBOX.create(database);
    }
  }

  /** Equal for two pools on one database, whose rows must not be counted twice. */
  List<String> identity() throws SQLException {
    String found = table();
    Location location = requireNonNull(database.knownLocation());
    return List.of(location.address(), location.user(), found);
  }

  /** Commits the rows by themselves, on the thread's own connection if it holds one. */
  int[] addAlone(@Nullable Connection held, List<OutboxEntry> entries) throws SQLException {
    if (held != null) {
      try {
        return Database.followUp(held, connection -> add(connection, entries));
      } catch (SQLException cannotWrite) {
        // The connection of a read-only transaction may have no right to write.
      }
    }
    return database.transaction(connection -> add(connection, entries));
  }

  int[] add(Connection connection, List<OutboxEntry> entries) throws SQLException {
    long now = System.currentTimeMillis();
    return Database.updateEach(
        connection,
        """
        INSERT INTO %s
          (name, action, message, order_key, request, request_size, created_at, owner, leased_until)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
        """
            .formatted(table()),
        entries,
        entry -> {
          byte[] json = entry.json();
          return Arrays.asList(
              name,
              entry.action().stored(),
              entry.message(),
              entry.orderKey(),
              json,
              json.length,
              now,
              owner,
              now + LEASE.toMillis());
        });
  }

  /** The next rows that this instance may take, except rows whose order key is parked. */
  List<OutboxRow> available(long afterId) throws SQLException {
    return database.query(
        """
        SELECT %1$s FROM %2$s WHERE name = ? AND parked = 0 AND id > ? AND %3$s
        AND (order_key IS NULL OR order_key NOT IN (
          SELECT order_key FROM %2$s WHERE name = ? AND parked = 1 AND order_key IS NOT NULL))
        ORDER BY id LIMIT %4$s
        """
            .formatted(COLUMNS, table(), AVAILABLE, PAGE),
        OutboxTable::row,
        name,
        afterId,
        availableNow(),
        name);
  }

  /**
   * The rows for these messages, oldest first. A parked cancel or reschedule blocks no other row.
   */
  List<OutboxRow> about(Set<String> messages) throws SQLException {
    return database.query(
        """
        SELECT %s FROM %s
        WHERE name = ? AND message IN (%s) AND (parked = 0 OR action = 'publish') ORDER BY id
        """
            .formatted(COLUMNS, table(), places(messages)),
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
        SELECT order_key, MIN(id) FROM %s
        WHERE name = ? AND order_key IN (%s) AND id < ? AND id NOT IN (%s)
        GROUP BY order_key
        """
            .formatted(table(), places(keys), places(ids)),
        row -> Map.entry(row.getString(1), row.getLong(2)),
        name,
        keys,
        Collections.max(ids),
        ids);
  }

  /**
   * Leases the rows that no other instance holds, and returns the requests of the leased rows by
   * id.
   */
  Map<Long, byte[]> claim(List<OutboxRow> rows) throws SQLException {
    long soon = System.currentTimeMillis() + LEASE.toMillis() / 2;
    lease(rows.stream().filter(r -> !r.owner().equals(owner) || r.leasedUntil() < soon).toList());
    List<Long> ids = rows.stream().map(OutboxRow::id).toList();
    String sql =
        "SELECT id, request FROM %s WHERE owner = ? AND id IN (%s)".formatted(table(), places(ids));
    return database.query(sql, r -> Map.entry(r.getLong(1), r.getBytes(2)), owner, ids).stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  void lease(List<OutboxRow> rows) throws SQLException {
    long until = System.currentTimeMillis() + LEASE.toMillis();
    List<Object> available = availableNow();
    database.updateEach(
        "UPDATE %s SET owner = ?, leased_until = ? WHERE id = ? AND %s"
            .formatted(table(), AVAILABLE),
        rows,
        row -> List.of(owner, until, row.id(), available));
  }

  void delete(List<OutboxRow> rows) throws SQLException {
    database.deleteAll(table(), rows.stream().map(OutboxRow::id).toList());
  }

  Parked park(OutboxRow row, String error) throws SQLException {
    database.update(
        "UPDATE %s SET parked = 1, error = ? WHERE id = ?".formatted(table()), error, row.id());
    return parked(row.id(), row.action().stored(), row.message(), row.createdAt(), error);
  }

  /** Whether the id of a parked row can be one of this database's. */
  boolean owns(long parkedId) {
    return parkedId >>> ROW_ID_BITS == idPrefix;
  }

  boolean unpark(long parkedId) throws SQLException {
    String sql =
        """
        UPDATE %s SET parked = 0, error = NULL, leased_until = 0
        WHERE id = ? AND name = ? AND parked = 1
        """
            .formatted(table());
    return database.update(sql, flipPrefix(parkedId), name) > 0;
  }

  boolean discard(long parkedId) throws SQLException {
    String sql = "DELETE FROM %s WHERE id = ? AND name = ? AND parked = 1".formatted(table());
    return database.update(sql, flipPrefix(parkedId), name) > 0;
  }

  List<Parked> parked(int limit) throws SQLException {
    return database.query(
        """
        SELECT id, action, message, created_at, error FROM %s
        WHERE name = ? AND parked = 1 ORDER BY id LIMIT %s
        """
            .formatted(table(), limit),
        row ->
            parked(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                Instant.ofEpochMilli(row.getLong(4)),
                row.getString(5)),
        name);
  }

  /** The other names that have rows which were written before the time, and are not parked. */
  List<String> otherNamesWaitingSince(long time) throws SQLException {
    return database.query(
        "SELECT DISTINCT name FROM %s WHERE name <> ? AND parked = 0 AND created_at < ?"
            .formatted(table()),
        row -> row.getString(1),
        name,
        time);
  }

  Outbox.Status status() throws SQLException {
    String sql =
        """
        SELECT COUNT(*), SUM(parked), MIN(CASE WHEN parked = 0 THEN created_at END)
        FROM %s WHERE name = ?
        """
            .formatted(table());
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
        "SELECT id FROM %s WHERE name = ? AND %s IN (%s) LIMIT 1"
            .formatted(table(), column, places(values));
    List<Boolean> found =
        held == null
            ? database.query(sql, row -> true, name, values)
            : Database.query(held, sql, row -> true, name, values);
    return !found.isEmpty();
  }

  private String table() throws SQLException {
    if (!exists()) {
      throw Table.OUTBOX.missingIn(database);
    }
    return requireNonNull(table);
  }

  private Parked parked(long rowId, String action, String message, Instant at, String error) {
    return new Parked(flipPrefix(rowId), action, message, at, error, database.name());
  }

  /** Turns a row's id into the id that users see, and back. */
  private long flipPrefix(long id) {
    return id ^ (idPrefix << ROW_ID_BITS);
  }

  private List<Object> availableNow() {
    long now = System.currentTimeMillis();
    return List.of(owner, now, now + LEASE.multipliedBy(12).toMillis());
  }

  private static OutboxRow row(ResultSet row) throws SQLException {
    return new OutboxRow(
        row.getLong(1),
        OutboxAction.ofStored(row.getString(2)),
        row.getString(3),
        row.getString(4),
        row.getInt(5),
        Instant.ofEpochMilli(row.getLong(6)),
        row.getString(7),
        row.getLong(8));
  }
}
