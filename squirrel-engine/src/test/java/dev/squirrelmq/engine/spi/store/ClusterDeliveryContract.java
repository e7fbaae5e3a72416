package dev.squirrelmq.engine.spi.store;

import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Futures;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Delivery on a store that several nodes share. */
public abstract class ClusterDeliveryContract extends DeliveryContract {
  @Test
  void aSweepOverManyPullSubscriptionsAsksTheWriterForNothing() {
    subscribeMany(100, SubscriptionSettings.builder(TargetSettings.pull(), "t"));
    try (Rig peer = new Rig(database)) {
      Queue<String> read = watchReads();
      eventually(() -> assertThat(read).contains("touchedSince"));
      Queue<String> written = watchWrites();

      peer.engine().admin(App.DEFAULT).publish("t", "x");
      read.clear();
      eventually(() -> assertThat(Collections.frequency(read, "touchedSince")).isGreaterThan(1));
      squirrel.publish("elsewhere", "x");

      assertThat(written).doesNotContain("alarmed", "due", "firstDue");
    }
  }

  @Test
  void aSweepFindsWhatNoSignalHasAnnounced() {
    subscribeMany(1, SubscriptionSettings.builder(TargetSettings.pull(), "t"));
    try (Rig peer = new Rig(database)) {
      Queue<String> read = watchReads();
      eventually(() -> assertThat(read).contains("touchedSince"));
      peer.signalling = false;
      Queue<String> written = watchWrites();
      CompletableFuture<List<Delivery>> poll = longPoll(squirrel, "s0");
      eventually(() -> assertThat(written).contains("firstDue"));

      peer.engine().admin(App.DEFAULT).publish("t", "x");

      assertThat(Futures.await(poll)).hasSize(1);
    }
  }
}
