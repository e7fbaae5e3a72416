package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.squirrelmq.engine.spi.store.Cluster;
import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Signal;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.store.sql.Schema;
import dev.squirrelmq.testbed.Database;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What every database that nodes share must do for them. */
@Tag("servers")
abstract class ClusterContract {
  private final Database database;

  ClusterContract(Database database) {
    this.database = database;
  }

  /** A statement that ends this node's lease, and makes all other leases last. */
  abstract String endLeaseOf(long nodeId);

  @Test
  void aSubscriptionHasOneOwnerUntilItIsReleasedOrItsOwnersLeaseEnds() {
    try (Store store = open()) {
      Cluster cluster = store.cluster().orElseThrow();
      long one = cluster.join();
      long other = cluster.join();
      assertThat(cluster.acquire(one, List.of(1L, 2L))).containsOnly(1L, 2L);
      assertThat(cluster.acquire(other, List.of(1L, 2L, 3L))).containsOnly(3L);
      cluster.release(one, List.of(1L, 3L));
      assertThat(cluster.acquire(other, List.of(1L, 2L, 3L))).containsOnly(1L, 3L);

      database.execute(endLeaseOf(one));

      assertThat(cluster.heartbeat(one, false)).containsExactly(new Cluster.Member(other, false));
      assertThat(cluster.acquire(other, List.of(2L))).containsOnly(2L);
    }
  }

  @Test
  void moreSignalsThanFitOneNotificationReachAnotherNode() {
    List<Signal> signals =
        LongStream.range(0, 1000)
            .mapToObj(
                i -> new Signal(Signal.Kind.SCHEDULED, Long.MAX_VALUE - i, 2_000_000_000_000L))
            .toList();
    List<Signal> heard = new CopyOnWriteArrayList<>();
    AtomicBoolean listening = new AtomicBoolean();
    try (Store one = open();
        Store other = open()) {
      other.cluster().orElseThrow().listen(heard::add, () -> listening.set(true));
      Rig.eventually(() -> assertThat(listening).isTrue());
      one.cluster().orElseThrow().announce(signals);
      Rig.eventually(() -> assertThat(heard).isEqualTo(signals));
    }
  }

  @Test
  void aDatabaseFromANewerVersionIsRefused() {
    open().close();
    database.execute(
        "UPDATE "
            + Schema.HISTORY
            + " SET version = '"
            + (Schema.VERSION + 1)
            + "' WHERE version = '2'");
    assertThatThrownBy(this::open).hasMessageContaining("from a newer Squirrel");
  }

  @Test
  void theClockIsTheDatabasesWhateverItsTimeZone() {
    try (Store store = open()) {
      assertThat(store.now()).isCloseTo(System.currentTimeMillis(), within(60_000L));
    }
  }

  @Test
  void aNodeIdIsNotUsedAgainAfterItsNodeHasLeft() {
    try (Store store = open()) {
      Cluster cluster = store.cluster().orElseThrow();
      long first = cluster.join();
      cluster.leave(first);
      assertThat(cluster.join()).isGreaterThan(first);
    }
  }

  private Store open() {
    return Stores.server(database.url(), database.user(), database.password());
  }
}
