package dev.squirrelmq.store;

import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.ScheduleTable;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;

/** The table {@code schedule}. */
record SqlSchedule(Sql sql) implements ScheduleTable {
  private static final String BY_TIME = " FROM schedule WHERE app_id = ? AND due_at > 0";
  private static final Bulk ADD =
      new Bulk("INSERT INTO schedule (app_id, message_id, due_at) VALUES (:long, :long, :long)");
  private static final Bulk TAKE =
      new Bulk(
          "DELETE FROM schedule WHERE app_id = :long AND message_id = :long AND due_at = :long RETURNING message_id");
  private static final Bulk REMOVE =
      new Bulk("DELETE FROM schedule WHERE app_id = :long AND message_id = :long");

  @Override
  public List<Long> due(long appId, long now, int limit) {
    return sql.query(
        "SELECT message_id" + BY_TIME + " AND due_at <= ? ORDER BY due_at, message_id LIMIT ? + 0",
        Row::number,
        appId,
        now,
        limit);
  }

  @Override
  public List<Long> latestDue(long appId, long now, int limit) {
    return sql.query(
        "SELECT message_id"
            + BY_TIME
            + " AND due_at <= ? ORDER BY due_at DESC, message_id DESC LIMIT ? + 0",
        Row::number,
        appId,
        now,
        limit);
  }

  @Override
  public OptionalLong nextDue(long appId, long after) {
    return sql
        .query(
            "SELECT due_at" + BY_TIME + " AND due_at > ? ORDER BY due_at LIMIT 1",
            Row::number,
            appId,
            after)
        .stream()
        .mapToLong(Long::longValue)
        .findFirst();
  }

  @Override
  public List<Long> take(long appId, List<StoredMessage> messages) {
    return sql.deleteEach(
        TAKE,
        Row::number,
        messages,
        message -> Sql.row(appId, message.id(), message.deliverAt()),
        StoredMessage::id);
  }

  @Override
  public void remove(long appId, Collection<Long> messageIds) {
    sql.updateEach(REMOVE, messageIds, id -> Sql.row(appId, id));
  }

  void add(List<Entry> entries) {
    sql.updateEach(ADD, entries, entry -> Sql.row(entry.appId(), entry.messageId(), entry.dueAt()));
  }

  List<Long> ids(long appId, IdRange range) {
    return sql.query(
        "SELECT message_id FROM schedule WHERE app_id = ?" + SqlTables.within("message_id", range),
        Row::number,
        appId,
        range.after(),
        range.before(),
        range.limit());
  }

  /** One message's place. */
  record Entry(long appId, long messageId, long dueAt) {}
}
