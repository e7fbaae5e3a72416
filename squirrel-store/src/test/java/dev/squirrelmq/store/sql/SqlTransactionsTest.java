package dev.squirrelmq.store.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.store.Databases;
import dev.squirrelmq.store.Stores;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqlTransactionsTest {
  @Test
  void writesStayAtomicAfterSqliteHasEndedATransactionByItself() {
    try (Store store = Stores.sqlite(Databases.sqliteFile(), InstantSource.system())) {
      String duplicate = "INSERT OR ROLLBACK INTO app SELECT * FROM app";
      String change = "UPDATE app SET published = 1";
      for (List<String> statements : List.of(List.of(duplicate), List.of(change, duplicate))) {
        assertThatThrownBy(
                () ->
                    store.write(
                        tables ->
                            statements.stream().map(((SqlTables) tables).sql()::update).toList()))
            .isInstanceOf(StoreException.class);
      }
      long published = store.read(tables -> tables.apps().states().get(0).published());
      assertThat(published).isZero();
    }
  }
}
