package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.store.postgresql.PostgresDialect;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.store.sql.SqlSession;
import dev.squirrelmq.store.sqlite.SqliteDialect;
import dev.squirrelmq.store.sqlite.SqliteFile;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteConfig;

/** The way from format 1 to the present format. */
class MigrationTest {
  private static final int PAGE = 4096;
  private static final String VERSION =
      "SELECT max(CAST(version AS INTEGER)) FROM " + Schema.HISTORY;
  private static final String WAITING_FOR =
      """
      SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database
      WHERE datname = current_database() AND NOT granted AND relation = '%s'::regclass""";

  @Test
  void aSqliteStoreThatIsKilledInTheMiddleOpensWhole() throws IOException {
    Path file = ReleasedFormat.ONE.sqliteFile();
    Database sqlite = new Database("jdbc:sqlite:" + file, "", "");
    // The history is written last. This spills the open transaction into the log, and never ends.
    sqlite.execute("CREATE TABLE ballast (bytes BLOB)");
    sqlite.execute(
        """
        CREATE TRIGGER stall AFTER INSERT ON %s BEGIN
          INSERT INTO ballast VALUES (zeroblob(32 * 1024 * 1024));
          SELECT count(*) FROM (WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n);
        END"""
            .formatted(Schema.HISTORY));

    try (ChildProcess node = Opener.start(file.toString())) {
      node.await("it was migrating", () -> new File(file + "-wal").length() > 8 * 1024 * 1024);
      node.end("KILL");
    }

    assertThat(SqliteFile.inspect(file)).isEqualTo(1);
    sqlite.execute("DROP TRIGGER stall");
    ReleasedFormat.ONE.verify(Databases.sqlite(file), "sqlite");
  }

  @Test
  @Tag("servers")
  void aPostgresStoreThatIsKilledInTheMiddleOpensWhole() throws IOException, SQLException {
    Database database = ReleasedFormat.ONE.postgresDatabase();

    // The history is written last, so the migration waits there with all its other work done.
    try (Connection holder = holding(database, Schema.HISTORY, "SHARE");
        ChildProcess node = Opener.start(database.url(), database.user(), database.password())) {
      node.await(
          "it was migrating", () -> database.number(WAITING_FOR.formatted(Schema.HISTORY)) > 0);
      node.end("KILL");
      holder.rollback();
    }

    assertThat(database.number(VERSION)).isEqualTo(1);
    ReleasedFormat.ONE.verify(Databases.server(database), "postgresql");
  }

  @Test
  @Tag("servers")
  void aPostgresMigrationCommitsTogetherWithItsLineInTheHistory() throws IOException {
    Database database = ReleasedFormat.ONE.postgresDatabase();

    Databases.server(database).apply(InstantSource.system()).close();

    assertThat(database.number("SELECT xmin::text FROM pg_class WHERE oid = 'app'::regclass"))
        .isEqualTo(
            database.number("SELECT xmin::text FROM " + Schema.HISTORY + " WHERE version = '2'"));
  }

  @Test
  @Tag("servers")
  void aMigrationThatWaitsForABackupLetsOthersWorkAndEndsAfterIt() throws Exception {
    Database database = ReleasedFormat.ONE.postgresDatabase();
    List<CompletableFuture<Void>> nodes;

    try (Connection backup = holding(database, "app", "ACCESS SHARE")) {
      nodes = List.of(openAndClose(database), openAndClose(database));
      Wait.until(() -> database.number(WAITING_FOR.formatted("app")), waiting -> waiting > 0);

      assertThat(database.number("SELECT count(*) FROM app")).isEqualTo(2);
      assertThat(nodes).noneMatch(CompletableFuture::isDone);
      backup.rollback();
    }

    nodes.forEach(CompletableFuture::join);
    assertThat(database.number(VERSION)).isEqualTo(Schema.VERSION);
  }

  @Test
  void theMigrationDoesNotRewriteALargeSqliteStore() throws IOException {
    Path file = ReleasedFormat.ONE.sqliteFile();
    enlarge(new Database("jdbc:sqlite:" + file, "", ""));
    byte[] before = Files.readAllBytes(file);

    Schema.migrate(SqliteFile.source(file, new SQLiteConfig()), SqliteDialect.INSTANCE);

    byte[] after = Files.readAllBytes(file);
    long written =
        IntStream.iterate(0, at -> at < after.length, at -> at + PAGE)
            .filter(
                at ->
                    at >= before.length
                        || !Arrays.equals(before, at, at + PAGE, after, at, at + PAGE))
            .count();
    assertThat(before.length / PAGE).isGreaterThan(2000);
    assertThat(written).isBetween(1L, 20L);
  }

  @Test
  @Tag("servers")
  void aLargePostgresStoreIsNotRewritten() throws IOException {
    Database database = ReleasedFormat.ONE.postgresDatabase();
    enlarge(database);
    // A table that is rewritten gets a new file, and so does a new index.
    String largeFiles =
        """
        SELECT sum(relfilenode::bigint) FROM pg_class
        WHERE relnamespace = 'public'::regnamespace AND pg_relation_size(oid) > 100000""";
    String rowVersions =
        """
        SELECT sum(xmin::text::bigint) FROM (
          SELECT xmin FROM message UNION ALL SELECT xmin FROM finished UNION ALL SELECT xmin FROM attempt) kept""";
    List<Long> before = List.of(database.number(largeFiles), database.number(rowVersions));

    openAndClose(database).join();

    assertThat(List.of(database.number(largeFiles), database.number(rowVersions)))
        .isEqualTo(before)
        .doesNotContain(0L);
  }

  private static void enlarge(Database database) {
    String numbers =
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)";
    List.of(
            """
            INSERT INTO message (id, app_id, topic, state, origin, published_at, deliver_at, publisher_id,
                                 publisher, from_client, content_type, size, body)
            %s SELECT i, 1, 't', 'routed', 'publish', i, i, 0, 'admin', FALSE, 'text/plain', 1, 'x' FROM n""",
            """
            INSERT INTO delivery (subscription_id, message_id, stage, wait_until, owed_since, attempts, turn,
                                  first_turn, started_at, place, weight, due_at)
            %s SELECT 1, i, 'ready', 0, i, 0, 0, 0, 0, 0, 1, 0 FROM n""",
            """
            INSERT INTO finished (message_id, subscription_id, state, finished_at, attempts, turn, first_turn,
                                  weight, pinned)
            %s SELECT i, 2, 'delivered', i, 1, 0, 0, 1, FALSE FROM n""",
            """
            INSERT INTO attempt (message_id, subscription_id, turn, started_at, duration)
            %s SELECT i, 2, 0, i, 1 FROM n""")
        .forEach(insert -> database.execute(insert.formatted(numbers)));
  }

  private static CompletableFuture<Void> openAndClose(Database database) {
    return CompletableFuture.runAsync(
        () -> Databases.server(database).apply(InstantSource.system()).close(),
        work -> new Thread(work).start());
  }

  private static Connection holding(Database database, String table, String mode)
      throws SQLException {
    Connection connection = database.connect();
    connection.setAutoCommit(false);
    new SqlSession(connection, PostgresDialect.INSTANCE)
        .update("LOCK " + table + " IN " + mode + " MODE");
    return connection;
  }
}
