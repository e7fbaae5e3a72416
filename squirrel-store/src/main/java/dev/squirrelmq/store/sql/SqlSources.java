package dev.squirrelmq.store.sql;

import dev.squirrelmq.Source;
import dev.squirrelmq.engine.spi.store.SecretPath;
import dev.squirrelmq.engine.spi.store.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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
  public Map<String, SecretPath> secretPaths(long appId) {
    return byName(
        "SELECT name, secret_path FROM {source} WHERE app_id = ? AND secret_path IS NOT NULL",
        appId,
        SecretPath.class);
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
    return byName(
        "SELECT name, last_refusal FROM {source} WHERE app_id = ? AND last_refusal IS NOT NULL",
        appId,
        Source.Refusal.class);
  }

  @Override
  public void setRefusal(long appId, String name, Source.Refusal refusal) {
    sql.update(
        "UPDATE {source} SET last_refusal = ? WHERE app_id = ? AND name = ?",
        ResultRow.toJson(refusal),
        appId,
        name);
  }

  private <T> Map<String, T> byName(String query, long appId, Class<T> type) {
    return sql.query(query, row -> Map.entry(row.text(), row.json(type)), appId).stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
