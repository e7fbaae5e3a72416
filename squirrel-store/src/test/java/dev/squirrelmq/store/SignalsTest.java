package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.WatchedTables;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The sweep would make up for broken signals, so these nodes' sweeps are made to find nothing. */
@Tag("servers")
class SignalsTest {
  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL"})
  void aSignalAloneWakesALongPollOnAnotherNode(ServerKind server) {
    Function<InstantSource, Store> database = Databases.server(server.newDatabase());
    try (Rig east = new Rig(database);
        Rig west = new Rig(database)) {
      AtomicInteger eastSweeps = blindSweeps(east);
      AtomicInteger westSweeps = blindSweeps(west);
      Squirrel publisher = east.engine().admin(App.DEFAULT);
      publisher
          .subscriptions()
          .put("s", SubscriptionSettings.builder(TargetSettings.pull(), "t").build());
      // A node makes such a sweep only once it knows its peers and has caught up.
      Rig.eventually(() -> assertThat(List.of(eastSweeps, westSweeps)).allMatch(n -> n.get() > 0));
      CompletableFuture<List<Delivery>> poll =
          west.engine()
              .admin(App.DEFAULT)
              .inlet("s")
              .pull(new Inlet.Request(1, Duration.ofMinutes(1), Duration.ofMinutes(1)));
      // By the end of a whole interval between sweeps, the poll has found nothing and waits.
      int sweepsBefore = westSweeps.get();
      Rig.eventually(() -> assertThat(westSweeps).hasValueGreaterThan(sweepsBefore + 1));

      publisher.publish("t", "x");

      assertThat(poll).succeedsWithin(Duration.ofSeconds(30)).matches(got -> got.size() == 1);
    }
  }

  private static AtomicInteger blindSweeps(Rig node) {
    AtomicInteger sweeps = new AtomicInteger();
    node.reading =
        tables ->
            WatchedTables.of(
                tables,
                (call, result) -> {
                  if (!call.equals("counters.touchedSince")) {
                    return result;
                  }
                  sweeps.incrementAndGet();
                  return List.of();
                });
    return sweeps;
  }
}
