package dev.squirrelmq.store.sql;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.App;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.AppTable;
import dev.squirrelmq.engine.spi.store.FanOut;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table {@code app}. */
record SqlApps(SqlSession sql) implements AppTable {
  private static final FanOut NO_FAN_OUT = new FanOut(0, 0, 0);
  private static final String STATES =
      "SELECT " + Columns.APP_STATE + " FROM {app} WHERE NOT deleted";

  @Override
  public List<AppState> lock(Collection<Long> appIds) {
    return sql.queryEach(BulkOperation.LOCK_APPS, SqlApps::readState, appIds, SqlSession::row);
  }

  @Override
  public void save(List<AppState> states) {
    sql.updateEach(BulkOperation.SAVE_APPS, states, SqlApps::values);
  }

  @Override
  public List<AppState> states() {
    return sql.query(STATES, SqlApps::readState);
  }

  @Override
  public Optional<AppState> state(String name) {
    return sql.first(STATES + " AND name = ?", SqlApps::readState, name);
  }

  @Override
  public List<AppRow> find(Collection<Long> appIds) {
    return sql.queryEach(
        BulkOperation.FIND_APPS,
        row ->
            new AppRow(
                row.number(),
                row.text(),
                row.json(App.Settings.class),
                row.number(),
                row.number(),
                row.number()),
        appIds,
        SqlSession::row);
  }

  @Override
  public long lastId() {
    return sql.query("SELECT max(last_id) FROM {app}", ResultRow::number).get(0);
  }

  @Override
  public void put(AppRow app) {
    String settings = ResultRow.toJson(app.settings());
    int updated =
        sql.update(
            "UPDATE {app} SET settings = ?, version = ? WHERE id = ?",
            settings,
            app.version(),
            app.id());
    if (updated == 0) {
      sql.update(
          "INSERT INTO {app} (id, name, settings, version, config_version, last_id) VALUES (?, ?, ?, ?, ?, ?)",
          app.id(),
          app.name(),
          settings,
          app.version(),
          app.configVersion(),
          app.configVersion());
    }
  }

  @Override
  public void markDeleted(long appId) {
    sql.update("UPDATE {app} SET deleted = TRUE WHERE id = ?", appId);
    sql.update("DELETE FROM {counter} WHERE app_id = ?", appId);
  }

  /** In the order of {@link Columns#APP_STATE}. */
  private static @Nullable Object[] values(AppState state) {
    FanOut fanOut = requireNonNullElse(state.fanOut(), NO_FAN_OUT);
    return SqlSession.row(
        state.id(),
        state.configVersion(),
        state.lastId(),
        state.idLead(),
        state.published(),
        state.scheduled(),
        fanOut.firstMessageId(),
        fanOut.lastMessageId(),
        fanOut.afterSubscriptionId());
  }

  private static AppState readState(ResultRow row) throws SQLException {
    return new AppState(
        row.number(),
        row.number(),
        row.number(),
        row.number(),
        row.number(),
        row.number(),
        readFanOut(row));
  }

  private static @Nullable FanOut readFanOut(ResultRow row) throws SQLException {
    FanOut fanOut = new FanOut(row.number(), row.number(), row.number());
    return fanOut.equals(NO_FAN_OUT) ? null : fanOut;
  }
}
