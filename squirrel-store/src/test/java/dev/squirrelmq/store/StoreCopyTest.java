package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Body;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.spi.connector.WireForm;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.store.StoreCopy.Endpoint;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.store.sql.SqlSession;
import dev.squirrelmq.store.sql.StoppedStore;
import dev.squirrelmq.testbed.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("servers")
class StoreCopyTest {
  @ParameterizedTest
  @EnumSource
  void aCopyToAServerIsWholeAndIsNotMadeOverAnother(ServerKind server) throws IOException {
    Database database = server.newDatabase();
    Endpoint file = new Endpoint.File(ReleasedFormat.ONE.sqliteFile());
    AtomicLong left = new AtomicLong(-1);

    assertThat(StoreCopy.copy(file, at(database), (done, total) -> left.set(total - done)))
        .containsEntry("message", 16L);

    assertThat(left).hasValue(0);
    assertThatThrownBy(() -> copy(file, at(database)))
        .hasMessageContaining("has been used already");
    ReleasedFormat.ONE.verify(Databases.server(database), "sqlite");
  }

  @Test
  void everyValueSurvivesAWayThroughAllDatabasesAndBack() throws IOException, SQLException {
    Path file = ReleasedFormat.ONE.sqliteFile();
    WireForm form = new WireForm("any", new byte[] {0, -1, 0});
    var head =
        new StoredMessage(
            7,
            1,
            "a",
            MessageState.UNROUTED,
            StoredMessage.Origin.PUBLISHED,
            1,
            1,
            0,
            "amqp",
            false,
            Body.TEXT,
            1,
            null,
            null,
            null,
            null,
            Map.of(),
            null,
            WireForm.size(form));
    var message = new WholeMessage(head, Body.text(""), form);
    try (Store sqlite = Stores.sqlite(file, InstantSource.system())) {
      sqlite.write(
          tables -> {
            tables.messages().add(List.of(message));
            return true;
          });
    }

    Path back = Databases.sqliteFile();
    List<Endpoint> way =
        List.of(
            new Endpoint.File(file),
            at(Databases.mySqlDatabase()),
            at(Databases.postgresDatabase()),
            at(Databases.mariaDbDatabase()),
            new Endpoint.File(back));

    for (int i = 1; i < way.size(); i++) {
      copy(way.get(i - 1), way.get(i));
    }

    assertThat(content(back)).isEqualTo(content(file)).hasSize(48);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL"})
  void aServerIsNotCopiedWhileItIsEmptyOrANodeRuns(ServerKind server) {
    Database database = server.newDatabase();
    Endpoint file = new Endpoint.File(Databases.sqliteFile());
    assertThatThrownBy(() -> copy(at(database), file)).hasMessageContaining("no Squirrel database");

    try (Store store = Databases.server(database).apply(InstantSource.system())) {
      store.cluster().orElseThrow().join();
      assertThatThrownBy(() -> copy(at(database), file)).hasMessageContaining("a node is running");
      assertThatThrownBy(() -> copy(at(database), at(database))).hasMessageContaining("itself");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL"})
  void aCopyKnowsEveryTableAndEachHasTheSameColumnsEverywhere(ServerKind server)
      throws SQLException {
    try (StoppedStore file = new Endpoint.File(Databases.sqliteFile()).hold(true);
        StoppedStore database = at(server.newDatabase()).hold(true)) {
      String tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> ?";
      assertThat(file.sql().query(tables, ResultRow::text, Schema.HISTORY))
          .containsExactlyInAnyOrderElementsOf(StoreCopy.TABLES);
      for (String table : StoreCopy.TABLES) {
        assertThat(columns(database.sql(), table)).as(table).isEqualTo(columns(file.sql(), table));
      }
    }
  }

  /** Every row as SQL literals, which also show each value's type. */
  private static List<String> content(Path file) throws SQLException {
    try (StoppedStore store = new Endpoint.File(file).hold(false)) {
      List<String> rows = new ArrayList<>();
      for (String table : StoreCopy.TABLES) {
        String values = String.join(") || ', ' || quote(", columns(store.sql(), table));
        rows.addAll(
            store
                .sql()
                .query(
                    "SELECT quote(%s) FROM %s ORDER BY 1".formatted(values, table),
                    ResultRow::text));
      }
      return rows;
    }
  }

  private static List<String> columns(SqlSession sql, String table) throws SQLException {
    return StoreCopy.columns(sql, table).stream().map(StoreCopy.Column::name).sorted().toList();
  }

  private static void copy(Endpoint from, Endpoint to) {
    StoreCopy.copy(from, to, (done, total) -> {});
  }

  private static Endpoint at(Database database) {
    return new Endpoint.Server(database.url(), database.user(), database.password());
  }
}
