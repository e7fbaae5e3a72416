package dev.squirrelmq.store.sql;

import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.SubscriptionTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The table {@code subscription}. */
record SqlSubscriptions(SqlSession sql) implements SubscriptionTable {

  @Override
  public Map<Long, List<SubscriptionRow>> changedSince(Map<Long, Long> versions) {
    return sql
        .queryEach(
            BulkOperation.FIND_CHANGED_SUBSCRIPTIONS,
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
                    row.flag(),
                    new SubscriptionRow.Secrets(row.text(), row.textOrNull(), row.number()),
                    row.flag()),
            versions.entrySet(),
            app -> SqlSession.row(app.getKey(), app.getValue()))
        .stream()
        .collect(Collectors.groupingBy(SubscriptionRow::appId));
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
      new SqlHistory(sql).retire(row.appId(), row.id());
      sql.update("DELETE FROM {counter} WHERE subscription_id = ?", row.id());
    }
    sql.update(
        "INSERT INTO {subscription} ("
            + Columns.SUBSCRIPTION
            + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
        row.gone(),
        row.secrets().current(),
        row.secrets().old(),
        row.secrets().oldUntil(),
        row.deleted());
  }
}
