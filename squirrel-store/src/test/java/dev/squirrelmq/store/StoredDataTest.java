package dev.squirrelmq.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.testbed.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteConfig;

class StoredDataTest {
  @Test
  void theMigrationThatMadeFormatOneHasNotBeenEdited() throws IOException {
    Path file = FormatOne.sqliteFile();
    // Flyway compares checksums.
    Schema.migrate(SqliteFile.source(file, new SQLiteConfig()), Dialect.SQLITE);
    assertThat(SqliteFile.inspect(file)).isEqualTo(Schema.VERSION);
  }

  @Test
  void formatOneOpensOnSqlite() throws IOException {
    FormatOne.verify(Databases.sqlite(FormatOne.sqliteFile()), "sqlite");
  }

  @Test
  @Tag("servers")
  void formatOneOpensOnPostgres() throws IOException {
    Database database = Databases.postgresDatabase();
    database.execute(new String(FormatOne.read("postgresql.sql"), UTF_8));
    FormatOne.verify(Databases.postgres(database), "postgresql");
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
    FormatOne.verify(Databases.postgres(database), "sqlite");
  }
}
