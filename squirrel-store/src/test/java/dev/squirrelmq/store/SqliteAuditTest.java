package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditQuery;
import dev.squirrelmq.Key;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.AuditContract;
import dev.squirrelmq.engine.spi.store.AuditRow;
import dev.squirrelmq.engine.spi.store.AuditTable;
import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Store;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SqliteAuditTest extends AuditContract {
  @Override
  protected Function<InstantSource, Store> newDatabase() {
    return Databases.sqlite(Databases.sqliteFile());
  }

  @Test
  void aPartnerThatFloodsTheTrailLosesOnlyItsOwnOldestEntries() {
    Squirrel admin = rig().engine().admin(App.DEFAULT);
    admin.keys().put("acme", Key.Settings.owner());
    var large = Map.of("field", new AuditEntry.Change(null, "x".repeat(1 << 20)));
    var entry =
        new AuditEntry(
            rig().clock.instant(), "acme", "update", AuditEntry.Kind.SUBSCRIPTION, "own", large);
    rig()
        .store()
        .write(
            tables -> {
              LongStream.range(0, 70)
                  .forEach(
                      i ->
                          tables
                              .audit()
                              .add(
                                  new AuditRow(
                                      AppRow.DEFAULT_ID, Long.MAX_VALUE - 100 + i, true, entry)));
              return true;
            });
    rig().move(Duration.ofHours(1));
    Rig.eventually(
        () ->
            assertThat(usage())
                .filteredOn(AuditTable.Usage::byClient)
                .singleElement()
                .matches(share -> share.bytes() >> 20 == 63));
    assertThat(admin.audit(AuditQuery.of(AuditEntry.Kind.KEY, "acme"), Paging.FIRST).items())
        .hasSize(1);
  }
}
