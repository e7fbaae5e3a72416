package dev.squirrelmq.store.sql;

import dev.squirrelmq.Source;
import dev.squirrelmq.engine.spi.store.SourceTable;
import java.util.List;

/** The table {@code source}. */
record SqlSources(SqlSession sql) implements SourceTable {
  @Override
  public List<Source> of(long appId) {
    return sql.query(
        "SELECT name, settings, version FROM {source} WHERE app_id = ?",
        row -> new Source(row.text(), row.json(Source.Settings.class), row.text()),
        appId);
  }

  @Override
  public void put(long appId, Source source) {
    remove(appId, source.name());
    sql.update(
        "INSERT INTO {source} (app_id, name, settings, version) VALUES (?, ?, ?, ?)",
        appId,
        source.name(),
        ResultRow.toJson(source.settings()),
        source.version());
  }

  @Override
  public void remove(long appId, String name) {
    sql.update("DELETE FROM {source} WHERE app_id = ? AND name = ?", appId, name);
  }
}
