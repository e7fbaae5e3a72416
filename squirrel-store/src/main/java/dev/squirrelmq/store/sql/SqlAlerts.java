package dev.squirrelmq.store.sql;

import dev.squirrelmq.engine.spi.store.AlertRow;
import dev.squirrelmq.engine.spi.store.AlertTable;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** The table {@code alert}. */
record SqlAlerts(SqlSession sql) implements AlertTable {
  private static final EnumColumn<AlertRow.Kind> KIND = new EnumColumn<>(AlertRow.Kind.class);

  @Override
  public List<AlertRow> of(Collection<Long> subscriptionIds) {
    return sql.queryEach(
        BulkOperation.FIND_ALERTS, SqlAlerts::read, subscriptionIds, SqlSession::row);
  }

  @Override
  public List<AlertRow> held(int limit) {
    return sql.query(
        "SELECT " + Columns.ALERT + " FROM {alert} WHERE unsent > 0 ORDER BY quiet_until LIMIT ?",
        SqlAlerts::read,
        limit);
  }

  @Override
  public List<Long> behind(long appId) {
    return sql.query(
        "SELECT subscription_id FROM {alert} WHERE app_id = ? AND kind = 'behind' AND ongoing",
        ResultRow::number,
        appId);
  }

  @Override
  public void put(Collection<AlertRow> rows) {
    sql.updateEach(
        BulkOperation.PUT_ALERTS,
        rows,
        row ->
            SqlSession.row(
                row.appId(),
                row.subscriptionId(),
                KIND.write(row.kind()),
                row.count(),
                row.error(),
                row.quotedId(),
                row.raisedAt(),
                row.quietUntil(),
                row.ongoing()));
  }

  private static AlertRow read(ResultRow row) throws SQLException {
    return new AlertRow(
        row.number(),
        row.number(),
        KIND.read(row.text()),
        row.number(),
        row.textOrNull(),
        row.number(),
        row.number(),
        row.number(),
        row.flag());
  }
}
