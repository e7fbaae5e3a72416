package dev.squirrelmq.store.sql;

import dev.squirrelmq.Key;
import dev.squirrelmq.engine.spi.store.KeyRow;
import dev.squirrelmq.engine.spi.store.KeyTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The table {@code access_key}. */
record SqlKeys(SqlSession sql) implements KeyTable {

  @Override
  public Map<Long, List<KeyRow>> of(Collection<Long> appIds) {
    return sql
        .queryEach(
            BulkOperation.FIND_KEYS_OF_APPS,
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
            appIds,
            SqlSession::row)
        .stream()
        .collect(Collectors.groupingBy(KeyRow::appId));
  }

  @Override
  public void put(KeyRow key) {
    sql.update("DELETE FROM {access_key} WHERE id = ?", key.id());
    sql.update(
        "INSERT INTO {access_key} (" + Columns.KEY + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
