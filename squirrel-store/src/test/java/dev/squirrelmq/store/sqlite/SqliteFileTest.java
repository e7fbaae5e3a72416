package dev.squirrelmq.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.Databases;
import dev.squirrelmq.store.Opener;
import dev.squirrelmq.store.Stores;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.testbed.ChildProcess;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SqliteFileTest {
  private Path file = Databases.sqliteFile();

  @Test
  void aSecondStoreOnTheSameFileIsRefusedUntilTheFirstCloses() {
    Store first = open();
    assertThatThrownBy(this::open).hasMessageContaining("is in use");
    first.close();
    open().close();
  }

  @Test
  void anotherProcessStaysOutAfterARefusalOrAnInterruptInThisOne() throws IOException {
    Path link = Files.createSymbolicLink(Databases.sqliteFile(), file.getParent());
    open().close();
    try (SqliteFile held = SqliteFile.hold(file)) {
      Thread.currentThread().interrupt();
      held.opened();
      assertThat(Thread.interrupted()).isTrue();

      assertThatThrownBy(() -> SqliteFile.hold(link.resolve(file.getFileName())))
          .hasMessageContaining("is in use");

      try (ChildProcess other = Opener.start(file.toString())) {
        assertThat(other.awaitExit()).isEqualTo(1);
        assertThat(other.output()).contains("is in use");
      }
    }
  }

  @Test
  void aFileThatCannotBeOpenedIsNotCalledDamaged() throws IOException {
    fill();
    Path blocked = Files.createDirectory(Path.of(file + "-wal"));
    assertThatThrownBy(this::open)
        .hasMessageContaining("cannot be opened")
        .hasMessageNotContainingAny("damaged", "backup", "\n");

    Files.delete(blocked);
    open().close();
  }

  @Test
  void aJournalThatAKilledNodeLeftIsRolledBack() throws Exception {
    fill();
    Path original = file;
    file = Databases.sqliteFile();
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + original);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          "PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN; UPDATE message SET topic = 'half'");
      Files.copy(original, file);
      Files.copy(Path.of(original + "-journal"), Path.of(file + "-journal"));
    }
    try (Store store = open()) {
      List<String> topics = store.read(tables -> tables.messages().topics(1, "", 10));
      assertThat(topics).containsExactly("t");
    }
  }

  @Test
  void aFileThatIsNoDatabaseIsRefusedUntouched() throws IOException {
    Files.writeString(file, "not a database ".repeat(1000));
    assertRefusedUntouched("is damaged");
  }

  @Test
  void aTruncatedFileIsRefusedUntouched() throws IOException {
    fill();
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.setLength(bytes.length() / 2);
    }
    assertRefusedUntouched("is damaged");
  }

  @Test
  void aFileWithOverwrittenPagesIsRefusedUntouched() throws IOException {
    fill();
    overwritePages();
    assertRefusedUntouched("is damaged");
  }

  @Test
  void aLargeFileIsCheckedWholeOnlyIfSomethingElseHasWrittenIt() throws Exception {
    open().close();
    execute("CREATE TABLE ballast AS SELECT zeroblob(65 * 1024 * 1024)");
    open().close();
    FileTime asLeft = Files.getLastModifiedTime(file);
    overwritePages();

    Files.setLastModifiedTime(file, asLeft);
    open().close();

    Files.setLastModifiedTime(file, FileTime.from(asLeft.toInstant().plusSeconds(1)));
    assertRefusedUntouched("is damaged");
    assertRefusedUntouched("is damaged");
  }

  @Test
  void aLargeFileIsCheckedWholeIfItWasCopiedFromUnderARunningNode() throws Exception {
    open().close();
    execute("CREATE TABLE ballast AS SELECT zeroblob(65 * 1024 * 1024)");
    Path original = file;
    file = Databases.sqliteFile();
    Store running = Stores.sqlite(original, InstantSource.system());
    try (running) {
      Files.copy(original, file);
      Files.copy(Path.of(original + ".lock"), Path.of(file + ".lock"));
    }
    overwritePages();

    assertRefusedUntouched("is damaged");
  }

  @Test
  void aLargeFileInWhichDamageWasMetIsRefusedAtTheNextStart() throws Exception {
    try (Rig rig = new Rig(Databases.sqlite(file))) {
      Squirrel squirrel = rig.engine().admin(App.DEFAULT);
      List<String> ids =
          Stream.generate(() -> squirrel.publish("t", "x".repeat(1024 * 1024)).id())
              .limit(65)
              .toList();
      rig.restart();
      overwritePages();

      assertThatThrownBy(() -> ids.forEach(rig.engine().admin(App.DEFAULT).messages()::body))
          .isInstanceOf(SquirrelException.Unavailable.class);
    }
    assertRefusedUntouched("is damaged");
  }

  @Test
  void damageThatIsMetLaterIsRefusedAndNeverRead() throws IOException {
    try (Rig rig = new Rig(Databases.sqlite(file))) {
      String id = rig.engine().admin(App.DEFAULT).publish("t", "x".repeat(1024 * 1024)).id();
      rig.restart();
      overwritePages();

      assertThatThrownBy(() -> rig.engine().admin(App.DEFAULT).messages().body(id))
          .isInstanceOf(SquirrelException.Unavailable.class)
          .rootCause()
          .hasMessageContaining("malformed");
    }
  }

  @Test
  void aFileFromANewerVersionIsRefusedUntouched() throws Exception {
    fill();
    execute("UPDATE " + Schema.HISTORY + " SET version = version + 1");
    assertRefusedUntouched("from a newer Squirrel");
  }

  @Test
  void anotherProgramsDatabaseIsRefusedUntouched() throws Exception {
    execute("CREATE TABLE orders (id INTEGER)");
    assertRefusedUntouched("not Squirrel's");
  }

  @Test
  void aPathWithCharactersThatMeanSomethingInAUrlWorks() throws IOException {
    Path odd = Files.createDirectory(file.resolveSibling("a b?c#d%20")).resolve("squirrel.db");
    Stores.sqlite(odd, InstantSource.system()).close();
    assertThat(SqliteFile.inspect(odd)).isEqualTo(Schema.VERSION);
  }

  @Test
  void aBackupBesideARunningNodeHasWhatWasCommitted() {
    Path backup = Databases.sqliteFile();
    String id;
    try (Rig running = new Rig(Databases.sqlite(file))) {
      id = running.engine().admin(App.DEFAULT).publish("t", "kept").id();
      Stores.backup(file, backup);
    }
    try (Rig restored = new Rig(Databases.sqlite(backup))) {
      assertThat(restored.engine().admin(App.DEFAULT).messages().body(id).asText())
          .isEqualTo("kept");
    }
  }

  private Store open() {
    return Stores.sqlite(file, InstantSource.system());
  }

  private void fill() {
    try (Rig rig = new Rig(Databases.sqlite(file))) {
      rig.engine()
          .admin(App.DEFAULT)
          .publishAll(
              Collections.nCopies(1000, Envelope.builder("t", Body.text("x".repeat(500))).build()));
    }
  }

  private void overwritePages() throws IOException {
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.seek(bytes.length() * 3 / 4);
      bytes.write(new byte[32 * 1024]);
    }
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private void assertRefusedUntouched(String reason) throws IOException {
    byte[] before = Files.readAllBytes(file);
    assertThatThrownBy(this::open)
        .isInstanceOf(StoreException.class)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("\n");
    assertThat(Arrays.mismatch(Files.readAllBytes(file), before)).isEqualTo(-1);
  }
}
