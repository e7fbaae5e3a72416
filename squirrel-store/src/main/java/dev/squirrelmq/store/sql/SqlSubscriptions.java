package dev.squirrelmq.store.sql;

import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.SubscriptionTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The table {@code subscription}. */
record SqlSubscriptions(SqlSession sql) implements SubscriptionTable {
  private static final String COLUMNS =
      """
      id, app_id, name, settings, declared, version, owner_id, target_set_by, dead_letter_set_by,
      paused, secret, old_secret, old_secret_until, deleted""";

  @Override
  public List<SubscriptionRow> changedSince(long appId, long version) {
    return sql.query(
        "SELECT " + COLUMNS + " FROM {subscription} WHERE app_id = ? AND version > ?",
        row ->
            new SubscriptionRow(
                row.number(),
                row.number(),
                row.text(),
                row.json(SubscriptionSettings.class),
                row.jsonOrNull(SubscriptionSettings.class),
                row.number(),
                row.number(),
                row.number(),
                row.number(),
                row.flag(),
                new SubscriptionRow.Secrets(row.text(), row.textOrNull(), row.number()),
                row.flag()),
        appId,
        version);
  }

  @Override
  public Map<Long, String> names(Collection<Long> subscriptionIds) {
    return sql.mapEach(BulkOperation.FIND_SUBSCRIPTION_NAMES, ResultRow::text, subscriptionIds);
  }

  @Override
  public void put(SubscriptionRow row) {
    if (sql.update("DELETE FROM {subscription} WHERE id = ?", row.id()) == 0) {
      sql.update(
          "INSERT INTO {counter} (subscription_id, app_id) VALUES (?, ?)", row.id(), row.appId());
    }
    if (row.deleted()) {
      sql.update("DELETE FROM {counter} WHERE subscription_id = ?", row.id());
    }
    sql.update(
        "INSERT INTO {subscription} ("
            + COLUMNS
            + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        row.id(),
        row.appId(),
        row.name(),
        ResultRow.toJson(row.settings()),
        ResultRow.toJson(row.declared()),
        row.version(),
        row.ownerId(),
        row.targetSetBy(),
        row.deadLetterSetBy(),
        row.paused(),
        row.secrets().current(),
        row.secrets().old(),
        row.secrets().oldUntil(),
        row.deleted());
  }
}
