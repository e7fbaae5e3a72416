package dev.squirrelmq.store.sqlite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Erasure;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.store.Databases;
import dev.squirrelmq.store.sql.ResultRow;
import dev.squirrelmq.store.sql.SqlSession;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** A file gives its space back, and a file of version 0.1.0 is rebuilt so that it can. */
class SqliteShrinkTest {
  private static final int MIB = 1024 * 1024;

  private final Path file = Databases.sqliteFile();
  private final SQLiteDataSource source = SqliteFile.source(file, new SQLiteConfig());
  private final Random random = new Random(1);

  @Test
  void theFileShrinksBesideTrafficAndErasures() {
    try (Rig rig = new Rig(Databases.sqlite(file))) {
      Squirrel squirrel = rig.engine().admin(App.DEFAULT);
      for (int i = 0; i < 20; i++) {
        publish(squirrel, MIB);
      }
      rig.move(Duration.ofDays(5));
      Map<String, Body> kept = new HashMap<>();
      for (int i = 0; i < 50; i++) {
        kept.putAll(publish(squirrel, 200 * i));
      }
      assertThat(rig.store().size()).isGreaterThan(20 * MIB);

      rig.move(Duration.ofDays(3));
      Rig.eventually(
          () -> {
            kept.putAll(publish(squirrel, 10));
            squirrel.messages().erase(Erasure.of(squirrel.publish("t", "gone").id()));
            assertThat(rig.store().size()).isLessThan(2 * MIB);
          });

      kept.forEach((id, body) -> assertThat(squirrel.messages().body(id)).isEqualTo(body));
    }
    assertThat(query("PRAGMA integrity_check")).isEqualTo("ok");
  }

  @Test
  void theFirstStartClearsTheFreeSpaceOfAReleasedFile() throws IOException {
    released(
        """
        CREATE TABLE ballast AS SELECT zeroblob(20000000) AS bytes;
        INSERT INTO ballast VALUES (zeroblob(20000000) || 'stale' || '-copy');
        DELETE FROM ballast WHERE rowid = 2""");
    assertThat(Files.readString(file, ISO_8859_1).contains("stale-copy")).isTrue();

    try (Store store = SqliteStore.open(file, InstantSource.system())) {
      assertThat(store.size()).isBetween(19L * MIB, 21L * MIB);
      store.wipeFiles();
    }

    assertThat(Files.readString(file, ISO_8859_1).contains("stale-copy")).isFalse();
  }

  @Test
  void theLogOfAnUnfinishedWriteIsEmptiedBeforeTheRoomForARebuildIsMeasured() throws IOException {
    released("PRAGMA journal_mode = WAL");
    Path log = Path.of(file + "-wal");
    // An open connection keeps the log, as a kill does.
    try (SqlSession sql = SqlSession.open(source, SqliteDialect.INSTANCE)) {
      sql.execute("BEGIN; CREATE TABLE ballast AS SELECT zeroblob(5000000) AS bytes; ROLLBACK");
      assertThat(Files.size(log)).isGreaterThan(MIB);

      Path withoutRoom = file.resolveSibling("missing");
      SqliteRebuild.atStart(withoutRoom, source);

      assertThat(log).isEmptyFile();
    }
  }

  @Test
  void aReleasedFileThatWasTooLargeAtTheStartShrinksOnceItIsEmptied() throws IOException {
    released("CREATE TABLE ballast AS SELECT zeroblob(20000000) AS bytes");
    SqliteShrink shrink = new SqliteShrink(file, source, new ReentrantLock());
    assertThat(shrink.step(space(file))).isFalse();

    execute("DROP TABLE ballast");

    assertThat(shrink.step(space(file))).isTrue();
    assertThat(Files.size(file)).isLessThan(MIB);
    assertThat(shrink.step(space(file))).isFalse();
  }

  @Test
  void anErasureInAFileThatWasNotRebuiltSaysSoAndABackupIsTheWayOut() throws IOException {
    released("SELECT 1");

    try (SqliteWipe wipe = new SqliteWipe(file, source, new ReentrantLock())) {
      assertThatThrownBy(wipe::run).hasMessageContaining("replace the file with a new backup");
    }

    Path backup = file.resolveSibling("backup.db");
    SqliteBackup.write(file, backup);
    assertThat(space(backup).rebuilt()).isTrue();
  }

  private Map<String, Body> publish(Squirrel squirrel, int size) {
    byte[] noise = new byte[size];
    random.nextBytes(noise);
    Body body = Body.of(noise, Body.BINARY);
    return Map.of(squirrel.publish(Envelope.builder("t", body).build()).id(), body);
  }

  /** The released version did not overwrite what it deleted. */
  private void released(String changes) throws IOException {
    try (InputStream fixture = getClass().getResourceAsStream("/format-1/sqlite.db")) {
      Files.copy(fixture, file);
    }
    execute("PRAGMA secure_delete = FALSE; " + changes);
  }

  private void execute(String statements) {
    try (SqlSession sql = SqlSession.open(source, SqliteDialect.INSTANCE)) {
      sql.execute(statements);
    }
  }

  private String query(String query) {
    try (SqlSession sql = SqlSession.open(source, SqliteDialect.INSTANCE)) {
      return sql.query(query, ResultRow::text).get(0);
    }
  }

  private static FileSpace space(Path path) {
    try (SqlSession sql = SqlSession.open(SqliteFile.readOnly(path), SqliteDialect.INSTANCE)) {
      return FileSpace.of(sql);
    }
  }
}
