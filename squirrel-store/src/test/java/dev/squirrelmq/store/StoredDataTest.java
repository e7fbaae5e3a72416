package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Body;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.engine.spi.connector.WireForm;
import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.store.sqlite.SqliteDialect;
import dev.squirrelmq.store.sqlite.SqliteFile;
import dev.squirrelmq.testbed.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteConfig;

class StoredDataTest {
  @Test
  void theMigrationThatMadeFormatOneHasNotBeenEdited() throws IOException {
    Path file = FormatOne.sqliteFile();
    // Flyway compares checksums.
    Schema.migrate(SqliteFile.source(file, new SQLiteConfig()), SqliteDialect.INSTANCE);
    assertThat(SqliteFile.inspect(file)).isEqualTo(Schema.VERSION);
  }

  @Test
  void formatOneOpensOnSqlite() throws IOException {
    FormatOne.verify(Databases.sqlite(FormatOne.sqliteFile()), "sqlite");
  }

  @Test
  void keepForCountsFromTheUpgradeForWhatFormatOneStored() throws IOException {
    Path file = FormatOne.sqliteFile();
    // Format 1 could hold a partner's backlog of any age.
    new Database("jdbc:sqlite:" + file, "", "")
        .execute(
            "UPDATE subscription SET owner_id = (SELECT max(id) FROM access_key) WHERE name = 'hook'");
    Function<InstantSource, Store> aYearLater =
        clock -> Stores.sqlite(file, InstantSource.offset(clock, Duration.ofDays(365)));
    try (Rig rig = new Rig(aYearLater)) {
      Supplier<Long> pending =
          () -> rig.engine().admin("shop").subscriptions().get("hook").stats().pending();

      rig.move(Duration.ofDays(13));
      rig.restart();
      rig.awaitSweep();
      assertThat(pending.get()).isEqualTo(1);

      rig.move(Duration.ofDays(1));
      Rig.eventually(() -> assertThat(pending.get()).isZero());
    }
  }

  @Test
  @Tag("servers")
  void formatOneOpensOnPostgres() throws IOException {
    FormatOne.verify(Databases.server(FormatOne.postgresDatabase()), "postgresql");
  }

  @Test
  @Tag("servers")
  void aCopyToPostgresIsWholeAndIsNotMadeOverAnother() throws IOException {
    Database database = Databases.postgresDatabase();
    Path file = FormatOne.sqliteFile();
    AtomicLong left = new AtomicLong(-1);
    Supplier<Map<String, Long>> copy =
        () ->
            StoreCopy.copy(
                file,
                database.url(),
                database.user(),
                database.password(),
                (done, total) -> left.set(total - done));

    assertThat(copy.get()).containsEntry("message", 16L);

    assertThat(left).hasValue(0);
    assertThatThrownBy(copy::get).hasMessageContaining("has been used already");
    FormatOne.verify(Databases.server(database), "sqlite");
  }

  @Test
  @Tag("servers")
  void aCopyToPostgresKeepsAMessagesWireForm() throws IOException {
    Database database = Databases.postgresDatabase();
    Path file = FormatOne.sqliteFile();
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
    var message = new WholeMessage(head, Body.text("x"), form);
    try (Store sqlite = Stores.sqlite(file, InstantSource.system())) {
      sqlite.write(
          tables -> {
            tables.messages().add(List.of(message));
            return true;
          });
    }

    StoreCopy.copy(file, database.url(), database.user(), database.password(), (done, total) -> {});

    try (Store postgres = Databases.server(database).apply(InstantSource.system())) {
      Map<Long, WholeMessage> loaded = postgres.read(tables -> tables.messages().load(List.of(7L)));
      assertThat(loaded.values()).containsExactly(message);
    }
  }
}
