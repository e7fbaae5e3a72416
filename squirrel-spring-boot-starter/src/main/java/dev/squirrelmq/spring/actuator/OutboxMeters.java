package dev.squirrelmq.spring.actuator;

import dev.squirrelmq.client.outbox.Outbox;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.ObjectProvider;

/** Gauges of the rows that all instances have in the outbox. */
record OutboxMeters(ObjectProvider<Outbox> outboxes) implements MeterBinder {
  @Override
  public void bindTo(MeterRegistry registry) {
    outboxes.ifAvailable(
        outbox -> {
          Gauge.builder("squirrel.outbox.waiting", () -> outbox.status().waiting())
              .description("Rows that are yet to be relayed")
              .register(registry);
          Gauge.builder("squirrel.outbox.parked", () -> outbox.status().parked())
              .description("Rows that Squirrel has refused for good")
              .register(registry);
          TimeGauge.builder("squirrel.outbox.age", () -> ageMillis(outbox), TimeUnit.MILLISECONDS)
              .description("How long the oldest row has waited")
              .register(registry);
        });
  }

  private static long ageMillis(Outbox outbox) {
    Instant oldest = outbox.status().oldestWaitingAt();
    return oldest == null ? 0 : Math.max(0, Duration.between(oldest, Instant.now()).toMillis());
  }
}
