package dev.squirrelmq.store.sql;

import dev.squirrelmq.Key;
import dev.squirrelmq.engine.spi.store.KeyRow;
import dev.squirrelmq.engine.spi.store.KeyTable;
import java.util.List;

/** The table {@code access_key}. */
record SqlKeys(SqlSession sql) implements KeyTable {
  private static final String COLUMNS =
      "id, app_id, name, settings, version, created_at, token_hash, old_token_hash, old_token_until, deleted";

  @Override
  public List<KeyRow> of(long appId) {
    return sql.query(
        "SELECT " + COLUMNS + " FROM {access_key} WHERE app_id = ?",
        row ->
            new KeyRow(
                row.number(),
                row.number(),
                row.text(),
                row.json(Key.Settings.class),
                row.number(),
                row.number(),
                row.text(),
                row.textOrNull(),
                row.number(),
                row.flag()),
        appId);
  }

  @Override
  public void put(KeyRow key) {
    sql.update("DELETE FROM {access_key} WHERE id = ?", key.id());
    sql.update(
        "INSERT INTO {access_key} (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        key.id(),
        key.appId(),
        key.name(),
        ResultRow.toJson(key.settings()),
        key.version(),
        key.createdAt(),
        key.tokenHash(),
        key.oldTokenHash(),
        key.oldTokenUntil(),
        key.deleted());
  }

  @Override
  public void remove(long keyId) {
    sql.update("DELETE FROM {access_key} WHERE id = ?", keyId);
    sql.update("DELETE FROM {allowance} WHERE holder_id = ?", keyId);
  }
}
