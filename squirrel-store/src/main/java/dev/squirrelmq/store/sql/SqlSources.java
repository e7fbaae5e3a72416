package dev.squirrelmq.store.sql;

import dev.squirrelmq.Source;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SecretPath;
import dev.squirrelmq.engine.spi.store.SourceTable;
import dev.squirrelmq.engine.spi.store.TickCursor;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table {@code source}. */
record SqlSources(SqlSession sql) implements SourceTable {
  private static final String CURSORS =
      "SELECT name, last_tick, next_tick FROM {source} WHERE app_id = ? AND next_tick <= ?";
  private static final ResultRow.Reader<TickCursor> CURSOR =
      row -> new TickCursor(row.text(), row.number(), row.number());

  @Override
  public Map<Long, List<Row>> of(Collection<Long> appIds) {
    return sql.groupEach(
        BulkOperation.FIND_SOURCES_OF_APPS,
        row ->
            new Row(
                new Source(row.text(), row.json(Source.Settings.class), row.text()),
                row.jsonOrNull(SecretPath.class)),
        appIds,
        SqlSession::row);
  }

  @Override
  public void put(long appId, Source source) {
    String settings = ResultRow.toJson(source.settings());
    int updated =
        sql.update(
            "UPDATE {source} SET settings = ?, version = ? WHERE app_id = ? AND name = ?",
            settings,
            source.version(),
            appId,
            source.name());
    if (updated == 0) {
      sql.update(
          "INSERT INTO {source} (app_id, name, settings, version) VALUES (?, ?, ?, ?)",
          appId,
          source.name(),
          settings,
          source.version());
    }
  }

  @Override
  public void remove(long appId, String name) {
    sql.update("DELETE FROM {source} WHERE app_id = ? AND name = ?", appId, name);
  }

  @Override
  public void setSecretPath(long appId, String name, @Nullable SecretPath path) {
    sql.update(
        "UPDATE {source} SET secret_path = ? WHERE app_id = ? AND name = ?",
        ResultRow.toJson(path),
        appId,
        name);
  }

  @Override
  public Map<String, Source.Refusal> refusals(long appId) {
    return sql
        .query(
            "SELECT name, last_refusal FROM {source} WHERE app_id = ? AND last_refusal IS NOT NULL",
            row -> Map.entry(row.text(), row.json(Source.Refusal.class)),
            appId)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public void setRefusal(long appId, String name, Source.Refusal refusal) {
    sql.update(
        "UPDATE {source} SET last_refusal = ? WHERE app_id = ? AND name = ?",
        ResultRow.toJson(refusal),
        appId,
        name);
  }

  @Override
  public Optional<TickCursor> cursor(long appId, String name) {
    return sql.first(CURSORS + " AND name = ?", CURSOR, appId, Pending.NEVER, name);
  }

  @Override
  public List<TickCursor> cursors(long appId, long dueBy) {
    return sql.query(CURSORS + " ORDER BY next_tick, name", CURSOR, appId, dueBy);
  }

  @Override
  public long nextTick(long appId) {
    return sql.first(
            "SELECT MIN(next_tick) FROM {source} WHERE app_id = ?",
            row -> row.numberOr(Pending.NEVER),
            appId)
        .orElseThrow();
  }

  @Override
  public void setCursor(long appId, TickCursor cursor) {
    sql.update(
        "UPDATE {source} SET last_tick = ?, next_tick = ? WHERE app_id = ? AND name = ?",
        cursor.last(),
        cursor.next(),
        appId,
        cursor.source());
  }

  @Override
  public void removeCursor(long appId, String name) {
    sql.update(
        "UPDATE {source} SET last_tick = NULL, next_tick = NULL WHERE app_id = ? AND name = ?",
        appId,
        name);
  }
}
