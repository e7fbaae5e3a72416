package dev.squirrelmq.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditQuery;
import dev.squirrelmq.engine.spi.store.AuditRow;
import dev.squirrelmq.engine.spi.store.AuditTable;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.SettingsFields;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The table {@code audit}. */
record SqlAudit(SqlSession sql) implements AuditTable {
  private static final EnumColumn<AuditEntry.Kind> KIND = new EnumColumn<>(AuditEntry.Kind.class);

  /** About what a row and its index entries take beside the changes. */
  private static final int ROW_BYTES = 256;

  @Override
  public Map<String, Object> fieldsOf(Object settings) {
    return SettingsFields.of(settings);
  }

  @Override
  public void add(AuditRow row) {
    AuditEntry entry = row.entry();
    byte[] changes = Json.write(new Changes(entry.changes()));
    sql.update(
        """
        INSERT INTO {audit} (app_id, id, by_client, made_at, actor, action, kind, name, size, changes)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        row.appId(),
        row.id(),
        row.byClient(),
        entry.at().toEpochMilli(),
        entry.actor(),
        entry.action(),
        KIND.write(entry.kind()),
        entry.name(),
        ROW_BYTES + changes.length,
        new String(changes, UTF_8));
  }

  @Override
  public void setChanges(long appId, long id, Map<String, AuditEntry.Change> changes) {
    sql.update(
        "UPDATE {audit} SET changes = ? WHERE app_id = ? AND id = ?",
        ResultRow.toJson(new Changes(changes)),
        appId,
        id);
  }

  @Override
  public List<AuditRow> find(long appId, AuditQuery query, IdRange range) {
    Map<String, @Nullable Object> conditions = new LinkedHashMap<>();
    conditions.put("app_id = ?", appId);
    conditions.put("kind = ?", query.kind() == null ? null : KIND.write(query.kind()));
    conditions.put("name = ?", query.name());
    conditions.put("actor = ?", query.actor());
    conditions.put("made_at >= ?", query.from() == null ? null : query.from().toEpochMilli());
    conditions.put("made_at < ?", query.to() == null ? null : query.to().toEpochMilli());
    conditions.values().removeIf(Objects::isNull);
    List<@Nullable Object> values = new ArrayList<>(conditions.values());
    values.addAll(List.of(range.after(), range.before(), range.limit()));
    return sql.query(
        "SELECT app_id, id, by_client, made_at, actor, action, kind, name, changes FROM {audit} WHERE "
            + String.join(" AND ", conditions.keySet())
            + sql.within("id", range),
        SqlAudit::read,
        values.toArray());
  }

  @Override
  public List<Usage> usage() {
    return sql.query(
        "SELECT app_id, by_client, sum(size), min(made_at) FROM {audit USING audit_by_share} GROUP BY app_id, by_client",
        row -> new Usage(row.number(), row.flag(), row.number(), row.number()));
  }

  @Override
  public List<Size> oldest(long appId, boolean byClient, int limit) {
    return sql.query(
        "SELECT id, made_at, size FROM {audit USING audit_by_share} WHERE app_id = ? AND by_client = ? ORDER BY id"
            + sql.limit(),
        row -> new Size(row.number(), row.number(), row.number()),
        appId,
        byClient,
        limit);
  }

  @Override
  public void removeThrough(long appId, boolean byClient, long id) {
    sql.update(
        "DELETE FROM {audit} WHERE app_id = ? AND by_client = ? AND id <= ?", appId, byClient, id);
  }

  private static AuditRow read(ResultRow row) throws SQLException {
    return new AuditRow(
        row.number(),
        row.number(),
        row.flag(),
        new AuditEntry(
            Instant.ofEpochMilli(row.number()),
            row.text(),
            row.text(),
            row.constant(KIND),
            row.text(),
            Json.readReply(row.bytes(), Changes.class).fields()));
  }

  /** The column {@code changes}. */
  record Changes(Map<String, AuditEntry.Change> fields) {}
}
