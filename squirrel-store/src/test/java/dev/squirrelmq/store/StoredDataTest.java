package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.store.sqlite.SqliteDialect;
import dev.squirrelmq.store.sqlite.SqliteFile;
import dev.squirrelmq.testbed.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.sqlite.SQLiteConfig;

class StoredDataTest {
  @ParameterizedTest
  @EnumSource
  void aReleasedMigrationHasNotBeenEdited(ReleasedFormat format) throws IOException {
    Path file = format.sqliteFile();
    // Flyway compares checksums.
    Schema.migrate(SqliteFile.source(file, new SQLiteConfig()), SqliteDialect.INSTANCE);

    assertThat(SqliteFile.inspect(file)).isEqualTo(Schema.VERSION);
  }

  @ParameterizedTest
  @EnumSource
  void eachFormatOpensOnSqlite(ReleasedFormat format) throws IOException {
    format.verify(Databases.sqlite(format.sqliteFile()), "sqlite");
  }

  @Test
  void keepForCountsFromTheUpgradeForWhatFormatOneStored() throws IOException {
    Path file = ReleasedFormat.ONE.sqliteFile();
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

  @ParameterizedTest
  @EnumSource
  @Tag("servers")
  void eachFormatOpensOnPostgres(ReleasedFormat format) throws IOException {
    format.verify(Databases.server(format.postgresDatabase()), "postgresql");
  }

  @Test
  @Tag("servers")
  void formatTwoOpensOnMySql() throws IOException {
    ReleasedFormat.TWO.verify(Databases.server(ReleasedFormat.TWO.mySqlDatabase()), "mysql");
  }
}
