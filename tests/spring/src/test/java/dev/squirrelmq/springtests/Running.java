package dev.squirrelmq.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Published;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Trace;
import dev.squirrelmq.testbed.Wait;
import org.springframework.context.ConfigurableApplicationContext;

/** A started application, as the suites see it. */
public interface Running {
  ConfigurableApplicationContext context();

  default <T> T bean(Class<T> type) {
    return context().getBean(type);
  }

  default Squirrel squirrel() {
    return bean(Squirrel.class);
  }

  default Calls calls() {
    return bean(Calls.class);
  }

  default String url() {
    return "http://127.0.0.1:" + context().getEnvironment().getProperty("local.server.port");
  }

  /** The message's one delivery, once it is in that state. */
  default Trace.Leg await(DeliveryState state, Published message) {
    return Wait.until(
            () -> squirrel().messages().trace(message.id()).deliveries(),
            legs -> legs.size() == 1 && legs.get(0).state() == state)
        .get(0);
  }

  /** Has a delivered message delivered once more, and checks that the inbox skips it. */
  default void repeat(String subscription, Published message) {
    await(DeliveryState.DELIVERED, message);
    assertThat(squirrel().subscriptions().replay(subscription, Selection.of(message.id()), true))
        .isOne();
    assertThat(await(DeliveryState.DELIVERED, message).attempts())
        .extracting(Trace.Attempt::skipped)
        .endsWith(null, true);
  }

  static Running of(ConfigurableApplicationContext context) {
    return () -> context;
  }
}
