package dev.squirrelmq.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.spring.SquirrelListener;
import dev.squirrelmq.spring.TenantHolder;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Wait;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.context.annotation.Import;

/** What travels from a publisher's thread to a listener's, and what the actuator shows. */
public interface ContextSuite extends Running {
  @Test
  default void tenantMdcAndTraceReachTheListenerAndTheOneAfterIt() {
    Tracer tracer = bean(Tracer.class);
    Span span = tracer.nextSpan().start();
    try (var tenant = SquirrelContext.withTenant("acme");
        var request = MDC.putCloseable("request id", "请求 a&b=c");
        var trace = tracer.withSpan(span)) {
      squirrel().publish("context.first", "with");
    }

    assertThat(calls().await("with", 1))
        .containsExactly(new Seen("acme", "acme", "请求 a&b=c", span.context().traceId()));
    assertThat(SquirrelContext.tenant()).isEmpty();

    squirrel().publish("context.first", "without");
    Seen next = calls().first("without", Seen.class);
    assertThat(next).isEqualTo(new Seen(null, null, null, next.traceId()));
    assertThat(next.traceId()).isNotEqualTo(span.context().traceId());
  }

  @Test
  default void theApplicationsOwnTenantHolderIsReadAndAGivenTenantWins() {
    bean(TenantHolder.class).set("held");
    try {
      squirrel().publish("context.second", "held");
      squirrel().publish("context.second", "given", message -> message.tenant("given"));
    } finally {
      bean(TenantHolder.class).set(null);
    }

    assertThat(calls().first("held", Seen.class).tenant()).isEqualTo("held");
    assertThat(calls().first("given", Seen.class).tenant()).isEqualTo("given");
  }

  @Test
  default void aPublisherCannotForgeLogLinesOrFailAListenerThroughTheMdc() {
    squirrel()
        .publish(
            "context.second",
            "forged",
            message -> message.header("squirrel.mdc", "%zz&request+id=a%0AERROR"));

    assertThat(calls().first("forged", Seen.class).request()).isEqualTo("a ERROR");
  }

  @Test
  default void aMessageWithNoRoomForTheMdcIsPublishedWithoutIt() {
    Map<String, String> full =
        IntStream.range(0, Limits.HEADERS)
            .boxed()
            .collect(Collectors.toMap(n -> "h" + n, n -> "v"));

    try (var request = MDC.putCloseable("request id", "lost")) {
      Published sent = squirrel().publish("nowhere", "text", message -> message.headers(full));

      assertThat(squirrel().messages().trace(sent.id()).headers()).isEqualTo(full);
    }
  }

  @Test
  default void theActuatorShowsHealthAndMeters() {
    await(DeliveryState.DELIVERED, squirrel().publish("context.second", "measured"));

    var health =
        Wait.until(
            () -> new Api(url()).get("/actuator/health").json().at("/components/squirrel"),
            squirrel -> squirrel.path("status").asText().equals("UP"));
    assertThat(health.at("/details/outbox/parked").isNumber()).isTrue();
    MeterRegistry meters = bean(MeterRegistry.class);
    assertThat(
            meters
                .get("squirrel.client.process")
                .tags("subscription", "context-second", "error", "none")
                .timer()
                .count())
        .isPositive();
    assertThat(meters.get("squirrel.client.publish").tag("error", "none").timer().count())
        .isPositive();
    assertThat(meters.get("squirrel.outbox.parked").gauge().value()).isZero();
  }

  /** A listener thread's context. */
  record Seen(String tenant, String heldTenant, String request, String traceId) {}

  /** Two listeners in a row, in an application with a tenant holder of its own. */
  @Import(Tenants.class)
  class Methods {
    private final Calls calls;
    private final Squirrel squirrel;
    private final Tracer tracer;
    private final TenantHolder tenants;

    Methods(Calls calls, Squirrel squirrel, Tracer tracer, TenantHolder tenants) {
      this.calls = calls;
      this.squirrel = squirrel;
      this.tracer = tracer;
      this.tenants = tenants;
    }

    @SquirrelListener(subscription = "context-first", topics = "context.first")
    void first(String name) {
      squirrel.publish("context.second", name);
    }

    @SquirrelListener(subscription = "context-second", topics = "context.second")
    void second(String name) {
      calls.add(
          name,
          new Seen(
              SquirrelContext.tenant().orElse(null),
              tenants.get(),
              MDC.get("request id"),
              tracer.currentSpan().context().traceId()));
    }
  }

  /** An application's own thread-local. */
  class Tenants implements TenantHolder {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    @Override
    public String get() {
      return TENANT.get();
    }

    @Override
    public void set(String tenant) {
      TENANT.set(tenant);
    }
  }
}
