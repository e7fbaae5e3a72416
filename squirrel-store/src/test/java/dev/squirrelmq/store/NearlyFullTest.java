package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.App;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.store.Rig;
import dev.squirrelmq.engine.spi.store.Store;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class NearlyFullTest {
  private volatile boolean full;

  @Test
  void publishesAreRefusedWhileDeliveriesGoOnUntilThereIsRoom() {
    try (Rig rig = new Rig(Databases.sqlite(Databases.sqliteFile()).andThen(this::fillable))) {
      Squirrel squirrel = rig.engine().admin(App.DEFAULT);
      squirrel
          .subscriptions()
          .put(
              "work",
              SubscriptionSettings.builder(TargetSettings.pull()).topics(List.of("t")).build());
      squirrel.publish("t", "before");

      full = true;
      assertThatThrownBy(() -> squirrel.publish("t", "refused"))
          .isInstanceOfSatisfying(
              SquirrelException.Unavailable.class,
              refusal -> assertThat(refusal.code()).isEqualTo("store-full"));
      assertThat(rig.engine().readiness().store()).isEqualTo("full");
      assertThat(pull(squirrel)).containsExactly("before");

      full = false;
      squirrel.publish("t", "after");
      assertThat(rig.engine().readiness().store()).isEqualTo("up");
      assertThat(pull(squirrel)).containsExactly("after");
    }
  }

  private static List<String> pull(Squirrel squirrel) {
    Inlet inlet = squirrel.inlet("work");
    List<Delivery> deliveries =
        inlet.pull(new Inlet.Request(10, Duration.ofMinutes(1), Duration.ofHours(1))).join();
    inlet.ack(deliveries.stream().map(Delivery::receipt).toList()).join();
    return deliveries.stream().map(delivery -> delivery.message().body().asText()).toList();
  }

  /** A test cannot fill the machine's disk, so this one answer is its own. */
  private Store fillable(Store real) {
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) ->
                method.getName().equals("nearlyFull") ? full : method.invoke(real, arguments));
  }
}
