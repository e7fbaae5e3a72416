package dev.squirrelmq.engine.spi.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.Squirrel;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Squirrel's own events on a store that several nodes share. */
public abstract class ClusterAlertContract extends AlertContract {
  @Test
  void theNodesTogetherPublishOneEventAMinuteAndACountOutlastsItsNode() {
    subscribe("watch", "_squirrel.dead");
    subscribe("work", "t");
    try (Rig peer = new Rig(database)) {
      Squirrel other = peer.engine().admin(App.DEFAULT);
      for (int round = 0; round < 3; round++) {
        kill(other, "work", "t", "no");
        kill(squirrel, "work", "t", "no");
      }
      assertThat(news()).containsExactly("dead work 1");
    }

    rig.move(Duration.ofMinutes(1));

    awaitNews("dead work 5");
  }
}
