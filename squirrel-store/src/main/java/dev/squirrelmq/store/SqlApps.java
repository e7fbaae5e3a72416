package dev.squirrelmq.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.App;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.AppTable;
import dev.squirrelmq.engine.spi.store.FanOut;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table {@code app}. */
record SqlApps(Sql sql) implements AppTable {
  private static final FanOut NO_FAN_OUT = new FanOut(0, 0, 0);
  private static final String STATES =
      "SELECT id, config_version, last_id, id_lead, published, scheduled, fan_out_first, fan_out_last, fan_out_after"
          + " FROM app WHERE NOT deleted";
  private static final Map<Dialect, Bulk> LOCK =
      Stream.of(Dialect.values())
          .collect(
              Collectors.toMap(
                  dialect -> dialect,
                  dialect -> new Bulk(STATES + " AND id = :long" + dialect.lockClause)));

  /** Always in the order of their ids, so that two writers cannot wait for each other. */
  @Override
  public List<AppState> lock(Collection<Long> appIds) {
    return sql.queryEach(
        requireNonNull(LOCK.get(sql.dialect())),
        SqlApps::readState,
        new TreeSet<>(appIds),
        Sql::row);
  }

  @Override
  public void save(AppState state) {
    FanOut fanOut = requireNonNullElse(state.fanOut(), NO_FAN_OUT);
    sql.update(
        "UPDATE app SET config_version = ?, last_id = ?, id_lead = ?, published = ?, scheduled = ?,"
            + " fan_out_first = ?, fan_out_last = ?, fan_out_after = ? WHERE id = ?",
        state.configVersion(),
        state.lastId(),
        state.idLead(),
        state.published(),
        state.scheduled(),
        fanOut.firstMessageId(),
        fanOut.lastMessageId(),
        fanOut.afterSubscriptionId(),
        state.id());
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
  public Optional<AppRow> find(long appId) {
    return sql.first(
        "SELECT id, name, settings, version, config_version, pruned_version FROM app WHERE id = ? AND NOT deleted",
        row ->
            new AppRow(
                row.number(),
                row.text(),
                row.json(App.Settings.class),
                row.number(),
                row.number(),
                row.number()),
        appId);
  }

  @Override
  public long lastId() {
    return sql.query("SELECT max(last_id) FROM app", Row::number).get(0);
  }

  @Override
  public void put(AppRow app) {
    sql.update(
        """
        INSERT INTO app (id, name, settings, version, config_version, last_id) VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET settings = excluded.settings, version = excluded.version
        """,
        app.id(),
        app.name(),
        Row.toJson(app.settings()),
        app.version(),
        app.configVersion(),
        app.configVersion());
  }

  @Override
  public void markDeleted(long appId) {
    sql.update("UPDATE app SET deleted = TRUE WHERE id = ?", appId);
    sql.update("DELETE FROM counter WHERE app_id = ?", appId);
  }

  private static AppState readState(Row row) throws SQLException {
    return new AppState(
        row.number(),
        row.number(),
        row.number(),
        row.number(),
        row.number(),
        row.number(),
        readFanOut(row));
  }

  private static @Nullable FanOut readFanOut(Row row) throws SQLException {
    FanOut fanOut = new FanOut(row.number(), row.number(), row.number());
    return fanOut.equals(NO_FAN_OUT) ? null : fanOut;
  }
}
