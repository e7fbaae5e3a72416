package dev.squirrelmq.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Body;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.spi.connector.WireForm;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The table {@code message}. It keeps {@code schedule} in step. */
record SqlMessages(Sql sql) implements MessageTable {
  private static final Words<MessageState> STATES = new Words<>(MessageState.class);
  private static final Words<StoredMessage.Origin> ORIGINS =
      new Words<>(StoredMessage.Origin.class);

  /** A message's present state, for a query on its row. */
  static final String STATE =
      """
      CASE WHEN state <> 'scheduled'
        OR (SELECT TRUE FROM schedule s WHERE s.app_id = message.app_id AND s.message_id = message.id)
      THEN state ELSE 'routed' END""";

  private static final String COLUMNS =
      """
      id, app_id, topic, state, origin, published_at, deliver_at, publisher_id, publisher, from_client,
      content_type, size, tenant, order_key, idempotency_key, ttl, headers, traceparent""";

  /** Neither database reads a value to tell its length. */
  private static final String HEAD =
      COLUMNS.replace("state", STATE) + ", length(wire_form) AS wire_size";

  private static final String INSERT =
      "INSERT INTO message ("
          + COLUMNS
          + """
      , body, wire_form) VALUES (:long, :long, :text, :text, :text, :long, :long, :long, :text, :bool,
                      :text, :int, :text, :text, :text, :long, :bytes, :text,
      """;
  private static final Bulk ADD = new Bulk(INSERT + ":bytes, :bytes)");
  private static final Bulk COPY =
      new Bulk(
          INSERT
              + "(SELECT body FROM message WHERE id = :long), (SELECT wire_form FROM message WHERE id = :long))");
  private static final Bulk FIND = new Bulk("SELECT " + HEAD + " FROM message WHERE id = :long");
  private static final Bulk LOAD =
      new Bulk("SELECT " + HEAD + ", body, wire_form FROM message WHERE id = :long");
  private static final Bulk FIND_BY_KEY =
      new Bulk(
          "SELECT "
              + HEAD
              + " FROM message WHERE app_id = :long AND idempotency_key = :text AND publisher_id = :long");
  private static final Bulk MOVE =
      new Bulk(
          "UPDATE message SET state = :text, deliver_at = :long, moved_at = :long WHERE id = :long");

  @Override
  public void add(List<WholeMessage> messages) {
    sql.updateEach(
        ADD,
        messages,
        message ->
            values(message.head(), message.body().bytes(), writeWireForm(message.wireForm())));
    List<SqlSchedule.Entry> scheduled = new ArrayList<>();
    for (WholeMessage message : messages) {
      StoredMessage head = message.head();
      if (head.state() == MessageState.SCHEDULED) {
        scheduled.add(new SqlSchedule.Entry(head.appId(), head.id(), head.deliverAt()));
      }
    }
    new SqlSchedule(sql).add(scheduled);
  }

  @Override
  public void copy(Map<StoredMessage, Long> originalIds) {
    sql.updateEach(
        COPY,
        originalIds.entrySet(),
        copy -> values(copy.getKey(), copy.getValue(), copy.getValue()));
  }

  @Override
  public List<StoredMessage> find(Collection<Long> ids) {
    return sql.queryEach(FIND, SqlMessages::read, ids, Sql::row);
  }

  @Override
  public Map<Long, WholeMessage> load(Collection<Long> ids) {
    Map<Long, WholeMessage> messages = new HashMap<>();
    sql.queryEach(LOAD, SqlMessages::readWhole, ids, Sql::row)
        .forEach(message -> messages.put(message.head().id(), message));
    return messages;
  }

  @Override
  public List<StoredMessage> findByKey(long appId, Collection<IdempotencyKey> keys) {
    return sql.queryEach(
        FIND_BY_KEY, SqlMessages::read, keys, key -> Sql.row(appId, key.key(), key.publisherId()));
  }

  @Override
  public void move(long appId, List<Move> moves, long now) {
    Predicate<Move> waits = move -> move.state() == MessageState.SCHEDULED;
    sql.updateEach(
        MOVE,
        moves,
        move ->
            Sql.row(
                STATES.write(move.state()),
                move.deliverAt(),
                waits.test(move) ? null : now,
                move.id()));
    SqlSchedule schedule = new SqlSchedule(sql);
    schedule.remove(appId, moves.stream().map(Move::id).toList());
    schedule.add(
        moves.stream()
            .filter(waits)
            .map(move -> new SqlSchedule.Entry(appId, move.id(), move.deliverAt()))
            .toList());
  }

  @Override
  public List<Long> ids(long appId, Lookup lookup, IdRange range) {
    if (lookup.value() == MessageState.SCHEDULED) {
      return new SqlSchedule(sql).ids(appId, range);
    }
    String select = "SELECT id FROM message WHERE ";
    String order = SqlTables.within("id", range);
    String condition =
        switch (lookup.field()) {
          case NONE -> "app_id = ?";
          case TOPIC -> "app_id = ? AND topic = ?";
          case TENANT -> "app_id = ? AND tenant = ?";
          case ORDER_KEY -> "app_id = ? AND order_key = ?";
          case IDEMPOTENCY_KEY -> "app_id = ? AND idempotency_key = ?";
          case STATE -> "app_id = ? AND state IN ('unrouted', 'cancelled') AND state = ?";
          case PUBLISHER -> "app_id + 0 = ? AND from_client AND publisher_id = ?";
        };
    if (lookup.field() == Field.NONE) {
      return sql.query(
          select + condition + order,
          Row::number,
          appId,
          range.after(),
          range.before(),
          range.limit());
    }
    // The few messages with one idempotency key are sorted; by id, the planner would walk them all.
    String ordered =
        lookup.field() == Field.IDEMPOTENCY_KEY ? SqlTables.within("id + 0", range) : order;
    Object value =
        lookup.value() instanceof MessageState state ? STATES.write(state) : lookup.value();
    return sql.query(
        select + condition + ordered,
        Row::number,
        appId,
        value,
        range.after(),
        range.before(),
        range.limit());
  }

  /** Hops from each topic to the next in the index, however many messages each has. */
  @Override
  public List<String> topics(long appId, String prefix, int limit) {
    String end = prefix + Character.toString(Character.MAX_CODE_POINT);
    return sql.query(
        """
        WITH RECURSIVE used (topic) AS (
          SELECT min(topic) FROM message WHERE app_id = ? AND topic >= ? AND topic < ?
          UNION ALL
          SELECT (SELECT min(topic) FROM message WHERE app_id = ? AND topic > used.topic AND topic < ?)
          FROM used WHERE used.topic IS NOT NULL)
        SELECT topic FROM used WHERE topic IS NOT NULL LIMIT ?
        """,
        Row::text,
        appId,
        prefix,
        end,
        appId,
        end,
        limit);
  }

  private static @Nullable Object[] values(
      StoredMessage message, Object body, @Nullable Object wireForm) {
    return Sql.row(
        message.id(),
        message.appId(),
        message.topic(),
        STATES.write(message.state()),
        ORIGINS.write(message.origin()),
        message.publishedAt(),
        message.deliverAt(),
        message.publisherId(),
        message.publisher(),
        message.fromClient(),
        message.contentType(),
        message.size(),
        message.tenant(),
        message.orderKey(),
        message.idempotencyKey(),
        message.ttl(),
        writeHeaders(message.headers()),
        message.traceparent(),
        body,
        wireForm);
  }

  private static StoredMessage read(Row row) throws SQLException {
    return new StoredMessage(
        row.number(),
        row.number(),
        row.text(),
        row.word(STATES),
        row.word(ORIGINS),
        row.number(),
        row.number(),
        row.number(),
        row.text(),
        row.flag(),
        row.text(),
        row.integer(),
        row.textOrNull(),
        row.textOrNull(),
        row.textOrNull(),
        row.numberOrNull(),
        readHeaders(row.bytes()),
        row.textOrNull(),
        row.integer());
  }

  private static WholeMessage readWhole(Row row) throws SQLException {
    StoredMessage head = read(row);
    return new WholeMessage(
        head, Body.of(row.bytes(), head.contentType()), readWireForm(row.bytes()));
  }

  /** The format's name, a NUL, and the connector's bytes. */
  private static byte @Nullable [] writeWireForm(@Nullable WireForm form) {
    return form == null
        ? null
        : ByteBuffer.allocate(WireForm.size(form))
            .put(form.format().getBytes(UTF_8))
            .put((byte) 0)
            .put(form.bytes())
            .array();
  }

  private static @Nullable WireForm readWireForm(byte[] bytes) {
    if (bytes.length == 0) {
      return null;
    }
    int end = 0;
    while (bytes[end] != 0) {
      end++;
    }
    return new WireForm(
        new String(bytes, 0, end, UTF_8), Arrays.copyOfRange(bytes, end + 1, bytes.length));
  }

  private static byte @Nullable [] writeHeaders(Map<String, String> headers) {
    if (headers.isEmpty()) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    headers.forEach((name, value) -> text.append(name).append('\0').append(value).append('\0'));
    return text.toString().getBytes(UTF_8);
  }

  private static Map<String, String> readHeaders(byte[] bytes) {
    if (bytes.length == 0) {
      return Map.of();
    }
    String[] parts = new String(bytes, UTF_8).split("\0", -1);
    Map<String, String> headers = new LinkedHashMap<>();
    for (int i = 0; i + 1 < parts.length; i += 2) {
      headers.put(parts[i], parts[i + 1]);
    }
    return Collections.unmodifiableMap(headers);
  }
}
