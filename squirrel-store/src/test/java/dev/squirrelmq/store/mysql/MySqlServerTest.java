package dev.squirrelmq.store.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.Cluster;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.MessageTable.Field;
import dev.squirrelmq.engine.spi.store.OrderKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.PendingTable;
import dev.squirrelmq.engine.spi.store.Signal;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.store.Opener;
import dev.squirrelmq.store.ServerKind;
import dev.squirrelmq.store.Stores;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.Ports;
import dev.squirrelmq.testbed.Wait;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the store must do on MySQL and MariaDB, beyond the contract of all stores. */
@Tag("servers")
@ParameterizedClass
@EnumSource(names = {"MYSQL", "MARIADB"})
class MySqlServerTest {
  private static final List<Long> DEFAULT_APP = List.of(AppRow.DEFAULT_ID);

  private final Database database;
  private final Database root;

  MySqlServerTest(ServerKind server) {
    database = server.newDatabase();
    root = new Database(database.url(), "root", "");
  }

  @Test
  void nodesThatStartTogetherInAnApplicationsDatabaseLeaveItsTablesAlone() {
    List<String> tables = List.of("app", "message", "flyway_schema_history");
    for (String table : tables) {
      database.execute("CREATE TABLE " + table + " (own INT PRIMARY KEY)");
      database.execute("INSERT INTO " + table + " VALUES (7)");
    }

    List<Store> stores =
        Stream.generate(() -> inBackground(this::open)).limit(3).toList().stream()
            .map(CompletableFuture::join)
            .toList();
    stores.forEach(Store::close);

    assertThat(stores).extracting(Store::installation).containsOnly(stores.get(0).installation());
    assertThat(tables).allMatch(table -> database.number("SELECT sum(own) FROM " + table) == 7);
    assertThat(
            database.number(
                """
                SELECT count(*) FROM information_schema.tables WHERE table_schema = database()
                AND (left(table_name, 9) <> 'squirrel_' OR engine <> 'InnoDB')"""))
        .isEqualTo(tables.size());
  }

  @Test
  void aMigrationThatFailedAndWasThenKilledGoesOn() throws SQLException {
    Store.Installation installation;
    try (Store store = open()) {
      installation = store.installation();
    }
    database.execute("UPDATE squirrel_schema_history SET success = FALSE");
    database.execute("DROP TABLE squirrel_message, squirrel_signal");

    // The migration adds the default app before it makes the other tables, so it waits there.
    try (Connection holder = holding("UPDATE squirrel_app SET published = 1");
        ChildProcess node = Opener.start(database.url(), database.user(), database.password())) {
      node.await("it was migrating", () -> running("INSERT INTO squirrel_app") > 0);
      node.end("KILL");
      holder.rollback();
    }

    try (Store store = open()) {
      assertThat(store.installation()).isEqualTo(installation);
      assertThat(store.<List<?>>read(tables -> tables.messages().find(List.of(1L)))).isEmpty();
      assertThat(store.size()).isPositive();
    }
  }

  @Test
  void aWriteThatLosesADeadlockRunsAgain() throws SQLException {
    AtomicInteger runs = new AtomicInteger();
    try (Store store = open()) {
      database.execute("INSERT INTO squirrel_allowance VALUES (1, 0), (2, 0), (3, 0), (4, 0)");
      // InnoDB rolls back the transaction that has changed less.
      try (Connection rival = holding("UPDATE squirrel_allowance SET empty_at = 1");
          Statement statement = rival.createStatement()) {
        CompletableFuture<Boolean> write =
            inBackground(
                () ->
                    store.write(
                        tables -> {
                          runs.incrementAndGet();
                          tables.apps().lock(DEFAULT_APP);
                          tables.allowances().remove(List.of(1L));
                          return true;
                        }));
        Wait.until(() -> running("DELETE squirrel_allowance"), waiting -> waiting > 0);
        statement.execute("UPDATE squirrel_app SET published = 1");
        rival.commit();
        write.join();
      }
    }

    assertThat(runs).hasValue(2);
    assertThat(database.number("SELECT count(*) FROM squirrel_allowance")).isEqualTo(3);
  }

  @Test
  void aWriterThatFreezesLosesItsLocksAndCommitsNothing() {
    try (Store frozen = open();
        Store other = open()) {
      assertThatThrownBy(
              () ->
                  frozen.write(
                      tables -> {
                        tables.apps().lock(DEFAULT_APP);
                        tables.apps().markDeleted(AppRow.DEFAULT_ID);
                        Wait.until(() -> !lockDefaultApp(other).isEmpty(), () -> "the lock");
                        return true;
                      }))
          .isInstanceOfSatisfying(StoreException.class, e -> assertThat(e.outage()).isTrue());

      assertThat(lockDefaultApp(frozen)).hasSize(1);
    }
  }

  @Test
  void aServerThatHasBecomeAReplicaIsNotEvenReadUntilItIsThePrimaryAgain() {
    try (Store store = open()) {
      Cluster cluster = store.cluster().orElseThrow();
      long node = cluster.join();
      root.execute("SET GLOBAL read_only = ON");
      try {
        assertThatThrownBy(() -> cluster.heartbeat(node, false)).isInstanceOf(StoreException.class);
        assertThatThrownBy(() -> lockDefaultApp(store)).isInstanceOf(StoreException.class);
        assertThatThrownBy(() -> store.read(tables -> tables.apps().states()))
            .isInstanceOf(StoreException.class);
        assertThatThrownBy(this::open).hasMessageContaining("read_only");
      } finally {
        root.execute("SET GLOBAL read_only = OFF");
      }

      assertThat(lockDefaultApp(store)).hasSize(1);
    }
  }

  @Test
  void everySettingThatIsWrongIsNamedAtTheStart() {
    String settings =
        "SET GLOBAL max_allowed_packet = %d, GLOBAL innodb_flush_log_at_trx_commit = %d";
    root.execute(settings.formatted(1024 * 1024, 2));
    try {
      assertThatThrownBy(this::open)
          .hasMessageContaining("max_allowed_packet is 1048576")
          .hasMessageContaining("innodb_flush_log_at_trx_commit is 2");
    } finally {
      root.execute(settings.formatted(Packets.REQUIRED_BYTES, 1));
    }
  }

  @Test
  void aUrlMayHaveADeadFirstHostAndAnApplicationsOptions() {
    String url =
        database
                .url()
                .replaceFirst("jdbc:\\w+://", "jdbc:mysql://127.0.0.1:" + Ports.reserve() + ",")
            + "?useUnicode=true&characterEncoding=gbk&useSSL=false&serverTimezone=Asia/Shanghai"
            + "&useAffectedRows=true&useServerPrepStmts=true&rewriteBatchedStatements=true"
            + "&allowMultiQueries=false&zeroDateTimeBehavior=convertToNull&autoReconnect=true";

    try (Store store = Stores.server(url, database.user(), database.password())) {
      assertThat(lockDefaultApp(store)).hasSize(1);
    }
  }

  @Test
  void preferredTlsEncryptsIfTheServerOffersItAndConnectsAnyway() throws SQLException {
    String url = database.url() + "?sslMode=PREFERRED";
    // MySQL makes itself a certificate, and so does MariaDB from 11.4.
    boolean offered = database.number("SELECT 1 /*M! AND @@have_ssl = 'YES' */") == 1;

    try (Connection connection =
            new MySqlServer(url, database.user(), database.password()).source(0).getConnection();
        Statement statement = connection.createStatement();
        ResultSet cipher = statement.executeQuery("SHOW SESSION STATUS LIKE 'Ssl_cipher'")) {
      assertThat(cipher.next()).isTrue();
      assertThat(!cipher.getString(2).isEmpty()).isEqualTo(offered);
    }
    try (Store store = Stores.server(url, database.user(), database.password())) {
      assertThat(lockDefaultApp(store)).hasSize(1);
    }
  }

  @Test
  void aBadUrlOrPasswordIsRefusedWithoutRepeatingThePassword() {
    for (String url : List.of("jdbc:mysql://127.0.0.1:port/db", "jdbc:mysql://127.0.0.1:9/")) {
      assertThatThrownBy(() -> Stores.server(url + "?password=hunter2", null, null))
          .hasMessageContaining("must look like")
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
    assertThatThrownBy(() -> Stores.server(database.url(), database.user(), "hunter2"))
        .hasMessageContaining("Access denied")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void onlyTheLatestSignalsAreKept() {
    try (Store store = open()) {
      var signal = new Signal(Signal.Kind.DUE, 1, 1);
      store.cluster().orElseThrow().announce(Collections.nCopies(200_000, signal));
    }

    assertThat(database.number("SELECT count(*) FROM squirrel_signal")).isEqualTo(1000);
  }

  /** The statistics date from when the tables were empty, as they often do in a queue. */
  @Test
  void noLookUpReadsMoreRowsAsTheTablesGrow() {
    try (Store store = open()) {
      fillTables();
      lookUps()
          .forEach(
              (name, lookUp) -> {
                long before = rowsRead();
                store.write(
                    tables -> {
                      lookUp.accept(tables);
                      return true;
                    });
                assertThat(rowsRead() - before).as(name).isLessThan(500);
              });
    }
  }

  private static Map<String, Consumer<Tables>> lookUps() {
    List<Long> ids = List.of(1500L, 1501L);
    List<DeliveryKey> keys = List.of(new DeliveryKey(1, 1500), new DeliveryKey(1, 1501));
    List<OrderKey.Name> orderKeys = List.of(new OrderKey.Name(1, "1500"));
    List<IdRange> ranges =
        List.of(new IdRange(1500, 9000, 5, false), new IdRange(0, 1500, 5, true));
    return Map.of(
        "lists",
        tables -> {
          for (IdRange range : ranges) {
            tables.messages().ids(2, MessageTable.Lookup.ALL, range);
            tables
                .messages()
                .ids(1, new MessageTable.Lookup(Field.STATE, MessageState.UNROUTED), range);
            tables.messages().ids(1, new MessageTable.Lookup(Field.PUBLISHER, 5L), range);
            for (Field field :
                List.of(Field.TOPIC, Field.TENANT, Field.ORDER_KEY, Field.IDEMPOTENCY_KEY)) {
              tables.messages().ids(1, new MessageTable.Lookup(field, "1"), range);
            }
            tables.pending().ids(1, range);
            tables.pending().inStages(1, Set.of(Pending.Stage.READY), range);
            tables.finished().ids(1, DeliveryState.DELIVERED, range);
          }
        },
        "topics",
        tables -> tables.messages().topics(1, "", 100),
        "messages",
        tables -> {
          tables.messages().load(ids);
          tables.messages().findByKey(List.of(new MessageTable.IdempotencyKey(1, 0, "1500")));
        },
        "due work",
        tables -> {
          tables.pending().due(1, 10, 0, 5);
          tables.pending().nextDue(1, 10);
          tables
              .pending()
              .firstDue(
                  List.of(
                      new PendingTable.DueRange(1, 0, 0, 5),
                      new PendingTable.DueRange(1, 11, Pending.NEVER, 1)));
          tables.pending().alarmed(1, 10, 5);
          tables.pending().nextAlarm(1, 10);
          tables.pending().nextWork(List.of(1L, 2L));
          tables.counters().oldestPending(List.of(1L, 2L));
        },
        "deliveries",
        tables -> {
          tables.pending().update(tables.pending().find(keys));
          tables.pending().lease(tables.pending().ofMessages(ids));
          tables.pending().remove(keys);
          tables.finished().update(tables.finished().find(keys));
        },
        "order keys",
        tables -> {
          tables.pending().nextInLine(orderKeys);
          tables.orderKeys().update(tables.orderKeys().find(orderKeys));
          tables.orderKeys().remove(orderKeys);
        },
        "clean-up",
        tables -> {
          tables.cleanup().atRest(Map.of(ids.get(0), 10L, ids.get(1), 10L));
          tables.messages().firstIds(Map.of(1L, new IdRange(0, Long.MAX_VALUE, 5, false)));
          tables.cleanup().owedSince(1, ids, 10);
          tables.cleanup().removeMessages(List.of(2000L));
          tables.cleanup().deletedSubscriptions(5);
        });
  }

  private void fillTables() {
    String numbers =
        """
        FROM (WITH RECURSIVE d (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM d WHERE i < 60)
        SELECT a.i * 60 + b.i AS i FROM d a, d b) n""";
    Stream.of(
            """
            INSERT INTO squirrel_message (id, app_id, topic, state, origin, published_at, deliver_at, publisher_id,
              publisher, from_client, content_type, size, body, idempotency_key, tenant, order_key)
            SELECT i, 1, i % 2, 'routed', 'published', 1, 1, 0, '', FALSE, 'a/b', 0, '', i, i % 2, i % 2""",
            """
            INSERT INTO squirrel_delivery (subscription_id, message_id, stage, wait_until, owed_since, attempts,
              turn, first_turn, started_at, place, weight, due_at, order_key)
            SELECT 1, i, 'ready', 0, 1, 0, 0, 0, 0, 0, 1, 0, i""",
            """
            INSERT INTO squirrel_finished (message_id, subscription_id, state, finished_at, attempts, turn,
              first_turn, weight, pinned)
            SELECT i, 1, 'delivered', 1, 1, 0, 0, 1, FALSE""",
            "INSERT INTO squirrel_order_key SELECT 1, i, i, 0",
            """
            INSERT INTO squirrel_subscription (id, app_id, name, settings, version, owner_id, target_set_by,
              dead_letter_set_by, paused, secret, old_secret_until, deleted)
            SELECT i - 60, 1, i, '', 1, 0, 0, 0, FALSE, '', 0, i = 61""",
            "INSERT INTO squirrel_counter (subscription_id, app_id) SELECT i - 60, 1")
        .forEach(insert -> database.execute(insert + " " + numbers));
  }

  private long rowsRead() {
    try (Connection connection = root.connect();
        Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                """
                SHOW GLOBAL STATUS WHERE variable_name IN ('Handler_read_next', 'Handler_read_prev',
                  'Handler_read_rnd_next', 'Handler_read_key', 'Handler_icp_attempts')""")) {
      long sum = 0;
      while (rows.next()) {
        sum += rows.getLong(2);
      }
      return sum;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private Store open() {
    return Stores.server(database.url(), database.user(), database.password());
  }

  private static List<?> lockDefaultApp(Store store) {
    return store.write(tables -> tables.apps().lock(DEFAULT_APP));
  }

  private long running(String statement) {
    return database.number(
        "SELECT count(*) FROM information_schema.processlist WHERE info LIKE '" + statement + "%'");
  }

  private Connection holding(String update) throws SQLException {
    Connection connection = database.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(update);
    }
    return connection;
  }

  private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }
}
