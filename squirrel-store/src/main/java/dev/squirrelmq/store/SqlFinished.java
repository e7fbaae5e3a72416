package dev.squirrelmq.store;

import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.DeadReason;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.engine.spi.store.AttemptRow;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.FinishedTable;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.Tries;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables {@code finished} and {@code attempt}. */
record SqlFinished(Sql sql) implements FinishedTable {
  private static final Words<DeliveryState> STATES = new Words<>(DeliveryState.class);
  private static final Words<DeadReason> REASONS = new Words<>(DeadReason.class);
  private static final String COLUMNS =
      """
      subscription_id, message_id, state, dead_reason, finished_at, attempts, turn, first_turn,
      success_at, success_duration, success_status, success_skipped,
      order_key, weight, last_error, pinned, discard_reason""";

  /** "+ 0" leaves the planner only the primary key. */
  private static final String BY_KEY = " WHERE subscription_id + 0 = :long AND message_id = :long";

  private static final Bulk FIND = new Bulk("SELECT " + COLUMNS + " FROM finished" + BY_KEY);
  private static final Bulk OF_MESSAGE =
      new Bulk("SELECT " + COLUMNS + " FROM finished WHERE message_id = :long");
  private static final Bulk REMOVE = new Bulk("DELETE FROM finished" + BY_KEY);
  private static final Bulk ADD =
      new Bulk(
          "INSERT INTO finished ("
              + COLUMNS
              + """
      ) VALUES (:long, :long, :text, :text, :long, :int, :int, :int, :long, :long, :int, :bool, :text, :int, :text, :bool, :text)
      """);
  private static final Bulk ATTEMPTS =
      new Bulk(
          """
      SELECT subscription_id, message_id, turn, started_at, duration, status, error, response, skipped FROM attempt
      WHERE message_id = :long AND subscription_id = :long ORDER BY turn DESC LIMIT :int + 0
      """);
  private static final Bulk ADD_ATTEMPT =
      new Bulk(
          """
      INSERT INTO attempt (subscription_id, message_id, turn, started_at, duration, status, error, response, skipped)
      VALUES (:long, :long, :int, :long, :long, :int, :text, :text, :bool) ON CONFLICT DO NOTHING
      """);

  @Override
  public List<Finished> find(Collection<DeliveryKey> keys) {
    return sql.queryEach(FIND, SqlFinished::read, keys, SqlPending::key);
  }

  @Override
  public void add(List<Finished> rows) {
    sql.updateEach(ADD, rows, SqlFinished::values);
  }

  @Override
  public void update(List<Finished> rows) {
    remove(rows.stream().map(Finished::key).toList());
    add(rows);
  }

  @Override
  public void remove(List<DeliveryKey> keys) {
    sql.updateEach(REMOVE, keys, SqlPending::key);
  }

  @Override
  public List<Long> ids(long subscriptionId, DeliveryState state, IdRange range) {
    return sql.query(
        "SELECT message_id FROM finished WHERE subscription_id = ? AND state = ?"
            + SqlTables.within("message_id", range),
        Row::number,
        subscriptionId,
        STATES.write(state),
        range.after(),
        range.before(),
        range.limit());
  }

  @Override
  public List<Finished> ofMessages(Collection<Long> messageIds) {
    return sql.queryEach(OF_MESSAGE, SqlFinished::read, messageIds, Sql::row);
  }

  @Override
  public List<DeadGroup> deadGroups(long subscriptionId, int limit) {
    return sql.query(
        """
        SELECT dead_reason, coalesce(last_error, ''), count(*) FROM finished
        WHERE subscription_id = ? AND state = 'dead' GROUP BY 1, 2 ORDER BY 3 DESC, 2, 1 LIMIT ?
        """,
        row -> new DeadGroup(row.word(REASONS), row.text(), row.number()),
        subscriptionId,
        limit);
  }

  @Override
  public void addAttempts(List<AttemptRow> attempts) {
    sql.updateEach(
        ADD_ATTEMPT,
        attempts,
        attempt ->
            Sql.row(
                attempt.key().subscriptionId(),
                attempt.key().messageId(),
                attempt.turn(),
                attempt.startedAt(),
                attempt.durationMs(),
                attempt.status(),
                attempt.error(),
                attempt.response(),
                attempt.skipped()));
  }

  @Override
  public List<AttemptRow> attempts(Collection<DeliveryKey> deliveries, int limitEach) {
    return sql.queryEach(
        ATTEMPTS,
        row ->
            new AttemptRow(
                new DeliveryKey(row.number(), row.number()),
                row.integer(),
                row.number(),
                row.number(),
                row.integerOrNull(),
                row.textOrNull(),
                row.textOrNull(),
                row.flag()),
        deliveries,
        key -> Sql.row(key.messageId(), key.subscriptionId(), limitEach));
  }

  private static @Nullable Object[] values(Finished row) {
    AttemptRow success = row.success();
    return Sql.row(
        row.key().subscriptionId(),
        row.key().messageId(),
        STATES.write(row.state()),
        REASONS.write(row.deadReason()),
        row.finishedAt(),
        row.tries().attempts(),
        row.tries().turn(),
        row.tries().firstTurn(),
        success == null ? null : success.startedAt(),
        success == null ? null : success.durationMs(),
        success == null ? null : success.status(),
        success != null && success.skipped(),
        row.orderKey(),
        row.weight(),
        row.lastError(),
        row.pinned(),
        row.discardReason());
  }

  private static Finished read(Row row) throws SQLException {
    DeliveryKey key = new DeliveryKey(row.number(), row.number());
    DeliveryState state = row.word(STATES);
    String reason = row.textOrNull();
    long finishedAt = row.number();
    Tries tries = new Tries(row.integer(), row.integer(), row.integer());
    AttemptRow success =
        new AttemptRow(
            key,
            tries.turn(),
            row.number(),
            row.number(),
            row.integerOrNull(),
            null,
            null,
            row.flag());
    return new Finished(
        key,
        state,
        reason == null ? null : REASONS.read(reason),
        finishedAt,
        tries,
        success.startedAt() == 0 ? null : success,
        row.textOrNull(),
        row.integer(),
        row.textOrNull(),
        row.flag(),
        row.textOrNull());
  }
}
