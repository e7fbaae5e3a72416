package dev.squirrelmq.store;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.OrderKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.PendingTable;
import dev.squirrelmq.engine.spi.store.Tries;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table {@code delivery}. */
record SqlPending(Sql sql) implements PendingTable {
  private static final Words<Pending.Stage> STAGES = new Words<>(Pending.Stage.class);
  private static final String COLUMNS =
      """
      subscription_id, message_id, stage, wait_until, owed_since, expires_at, attempts, turn, first_turn,
      started_at, order_key, place, weight, last_error""";
  private static final String SELECT = "SELECT " + COLUMNS + " FROM delivery";
  private static final String BY_KEY = " WHERE subscription_id = :long AND message_id = :long";
  private static final Bulk FIND = new Bulk(SELECT + BY_KEY);
  private static final Bulk REMOVE = new Bulk("DELETE FROM delivery" + BY_KEY);
  private static final Bulk ADD =
      new Bulk(
          """
      INSERT INTO delivery (stage, wait_until, owed_since, expires_at, attempts, turn, first_turn, started_at,
                            order_key, place, weight, last_error, due_at, alarm_at, subscription_id, message_id)
      VALUES (:text, :long, :long, :long, :int, :int, :int, :long, :text, :long, :int, :text, :long, :long, :long, :long)
      """);
  private static final Bulk UPDATE =
      new Bulk(
          """
      UPDATE delivery SET stage = :text, wait_until = :long, owed_since = :long, expires_at = :long, attempts = :int,
        turn = :int, first_turn = :int, started_at = :long, order_key = :text, place = :long, weight = :int,
        last_error = :text, due_at = :long, alarm_at = :long
      """
              + BY_KEY);
  private static final Bulk LEASE =
      new Bulk(
          "UPDATE delivery SET stage = 'leased', wait_until = :long, started_at = :long, due_at = NULL, alarm_at = :long"
              + BY_KEY);
  private static final Bulk NEXT_IN_LINE =
      new Bulk(
          SELECT
              + " WHERE subscription_id = :long AND order_key = :text AND stage = 'blocked' ORDER BY place LIMIT 1");
  private static final Bulk OF_MESSAGE = new Bulk(SELECT + " WHERE message_id + 0 = :long");

  @Override
  public List<Pending> find(Collection<DeliveryKey> keys) {
    return sql.queryEach(FIND, SqlPending::read, keys, SqlPending::key);
  }

  @Override
  public void add(List<Pending> rows) {
    sql.updateEach(ADD, rows, SqlPending::values);
  }

  @Override
  public void update(List<Pending> rows) {
    sql.updateEach(UPDATE, rows, SqlPending::values);
  }

  @Override
  public void remove(List<DeliveryKey> keys) {
    sql.updateEach(REMOVE, keys, SqlPending::key);
  }

  @Override
  public void lease(List<Pending> rows, long since, long until) {
    sql.updateEach(
        LEASE,
        rows,
        row -> Sql.row(until, since, until, row.key().subscriptionId(), row.key().messageId()));
  }

  @Override
  public List<Pending> due(long subscriptionId, long now, int limit) {
    String between =
        SELECT
            + " WHERE subscription_id = ? AND due_at >= ? AND due_at <= ? ORDER BY due_at, message_id LIMIT ? + 0";
    List<Pending> due = sql.query(between, SqlPending::read, subscriptionId, 1L, now, limit);
    if (due.size() < limit) {
      due.addAll(sql.query(between, SqlPending::read, subscriptionId, 0L, 0L, limit - due.size()));
    }
    return due;
  }

  @Override
  public long nextDue(long subscriptionId, long now) {
    return sql.first(
            "SELECT due_at FROM delivery WHERE subscription_id = ? AND due_at > ? ORDER BY due_at LIMIT 1",
            Row::number,
            subscriptionId,
            now)
        .orElse(Pending.NEVER);
  }

  @Override
  public List<Pending> alarmed(long subscriptionId, long now, int limit) {
    return sql.query(
        SELECT + " WHERE subscription_id = ? AND alarm_at <= ? ORDER BY alarm_at LIMIT ? + 0",
        SqlPending::read,
        subscriptionId,
        now,
        limit);
  }

  @Override
  public long nextAlarm(long subscriptionId, long now) {
    return sql.first(
            "SELECT alarm_at FROM delivery WHERE subscription_id = ? AND alarm_at > ? ORDER BY alarm_at LIMIT 1",
            Row::number,
            subscriptionId,
            now)
        .orElse(Pending.NEVER);
  }

  @Override
  public List<Pending> inStages(long subscriptionId, Set<Pending.Stage> stages, IdRange range) {
    String words =
        stages.stream()
            .sorted()
            .map(stage -> "'" + STAGES.write(stage) + "'")
            .collect(Collectors.joining(", "));
    return sql.query(
        SELECT
            + " WHERE subscription_id = ? AND stage IN ("
            + words
            + ")"
            + SqlTables.within("message_id", range),
        SqlPending::read,
        subscriptionId,
        range.after(),
        range.before(),
        range.limit());
  }

  @Override
  public List<Pending> nextInLine(Collection<OrderKey.Name> keys) {
    return sql.queryEach(NEXT_IN_LINE, SqlPending::read, keys, SqlOrderKeys::key);
  }

  @Override
  public List<Long> ids(long subscriptionId, IdRange range) {
    return sql.query(
        "SELECT message_id FROM delivery WHERE subscription_id = ?"
            + SqlTables.within("message_id", range),
        Row::number,
        subscriptionId,
        range.after(),
        range.before(),
        range.limit());
  }

  @Override
  public List<Pending> ofMessages(Collection<Long> messageIds) {
    return sql.queryEach(OF_MESSAGE, SqlPending::read, messageIds, Sql::row);
  }

  static @Nullable Object[] key(DeliveryKey key) {
    return Sql.row(key.subscriptionId(), key.messageId());
  }

  private static @Nullable Object[] values(Pending row) {
    return Sql.row(
        STAGES.write(row.stage()),
        row.until(),
        row.owedSince(),
        nullIfNever(row.expiresAt()),
        row.tries().attempts(),
        row.tries().turn(),
        row.tries().firstTurn(),
        row.startedAt(),
        row.orderKey(),
        row.sequence(),
        row.weight(),
        row.lastError(),
        nullIfNever(row.dueAt()),
        nullIfNever(row.alarmAt()),
        row.key().subscriptionId(),
        row.key().messageId());
  }

  private static Pending read(Row row) throws SQLException {
    return new Pending(
        new DeliveryKey(row.number(), row.number()),
        row.word(STAGES),
        row.number(),
        row.number(),
        requireNonNullElse(row.numberOrNull(), Pending.NEVER),
        new Tries(row.integer(), row.integer(), row.integer()),
        row.number(),
        row.textOrNull(),
        row.number(),
        row.integer(),
        row.textOrNull());
  }

  private static @Nullable Long nullIfNever(long time) {
    return time == Pending.NEVER ? null : time;
  }
}
