package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.store.sqlite.SqliteStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteWipeTest {
  @Test
  void aDatabaseBehindALinkIsWiped(@TempDir Path folder) throws IOException {
    Path real = folder.resolve("real.db");
    SqliteStore.open(real, InstantSource.system()).close();
    Path link = Files.createSymbolicLink(folder.resolve("link.db"), real);

    try (Store store = SqliteStore.open(link, InstantSource.system())) {
      store.wipeFiles();

      assertThat(folder.resolve("real.db-wal")).isEmptyFile();
    }
  }

  @Test
  void aClosedStoreLeavesItsFileAlone(@TempDir Path folder) {
    Store store = SqliteStore.open(folder.resolve("squirrel.db"), InstantSource.system());
    store.close();

    assertThatThrownBy(store::wipeFiles).hasMessageContaining("the node is stopping");
  }
}
