package dev.squirrelmq.engine.spi.store;

import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.Erasure;
import dev.squirrelmq.Squirrel;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Erasure on a store that several nodes share. */
public abstract class ClusterErasureContract extends ErasureContract {
  @Test
  void anErasureWaitsUntilAnotherNodeHasDroppedWhatItReadAhead() {
    try (Rig peer = new Rig(database)) {
      subscribePush("hook");
      Squirrel atPeer = peer.engine().admin(App.DEFAULT);
      // The new node may have been late to take the subscription, so it shows by a push who has it.
      publish("t", "first", message -> {});
      eventually(() -> assertThat(rig.pushes.size() + peer.pushes.size()).isOne());
      Rig owner = rig.pushes.isEmpty() ? peer : rig;
      Rig other = rig.pushes.isEmpty() ? rig : peer;
      Rig.Push open = owner.nextPush();
      String buffered = (rig.equals(owner) ? squirrel : atPeer).publish("t", "secret").id();
      Squirrel eraser = rig.equals(owner) ? atPeer : squirrel;

      other.signalling = false;
      CompletableFuture<Long> erased =
          CompletableFuture.supplyAsync(
              () -> eraser.messages().erase(Erasure.of(buffered)),
              work -> new Thread(work).start());
      eventually(() -> assertThat(eraser.messages().trace(buffered).erased()).isTrue());
      publish("t", "last", message -> {});
      other.signalling = true;
      assertThat(erased.join()).isOne();
      open.succeed();

      eventually(
          () ->
              assertThat(
                      Stream.concat(rig.pushes.stream(), peer.pushes.stream()).map(Rig.Push::text))
                  .containsExactly("last"));
    }
  }
}
