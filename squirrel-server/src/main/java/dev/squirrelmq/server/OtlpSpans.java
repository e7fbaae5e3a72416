package dev.squirrelmq.server;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Message;
import dev.squirrelmq.engine.observe.Spans;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Exports spans by OTLP over HTTP. The standard {@code OTEL_} variables tune it. */
final class OtlpSpans implements Spans, AutoCloseable {
  private final OpenTelemetrySdk sdk;
  private final Tracer tracer;

  OtlpSpans(String endpoint) {
    sdk =
        AutoConfiguredOpenTelemetrySdk.builder()
            .addPropertiesSupplier(() -> Map.of("otel.service.name", "squirrel"))
            .addPropertiesCustomizer(
                given ->
                    Map.of(
                        "otel.exporter.otlp.endpoint", endpoint,
                        "otel.exporter.otlp.protocol", "http/protobuf",
                        "otel.metrics.exporter", "none",
                        "otel.logs.exporter", "none"))
            .disableShutdownHook()
            .build()
            .getOpenTelemetrySdk();
    tracer = sdk.getTracer("dev.squirrelmq");
  }

  @Override
  public Span publish(String app, Envelope envelope) {
    return new Recorded(
        span("publish", app, envelope.topic(), envelope.traceparent())
            .setSpanKind(SpanKind.PRODUCER)
            .startSpan());
  }

  @Override
  public Span deliver(String app, String subscription, Message message, int attempt) {
    return new Recorded(
        span("deliver", app, message.topic(), message.traceparent())
            .setSpanKind(SpanKind.CONSUMER)
            .setAttribute("messaging.destination.subscription.name", subscription)
            .setAttribute("squirrel.attempt", attempt)
            .startSpan());
  }

  /** Sends the spans that are still waiting. */
  @Override
  public void close() {
    sdk.close();
  }

  private SpanBuilder span(
      String operation, String app, String topic, @Nullable String traceparent) {
    return tracer
        .spanBuilder(operation)
        .setParent(traceparent == null ? Context.root() : parent(traceparent))
        .setAttribute("messaging.system", "squirrel")
        .setAttribute("messaging.operation.name", operation)
        .setAttribute("messaging.destination.name", topic)
        .setAttribute("squirrel.app", app);
  }

  /** An envelope admits only the form VERSION-TRACE-SPAN-FLAGS. */
  private static Context parent(String traceparent) {
    String[] parts = traceparent.split("-", -1);
    SpanContext remote =
        SpanContext.createFromRemoteParent(
            parts[1], parts[2], TraceFlags.fromHex(parts[3], 0), TraceState.getDefault());
    return Context.root().with(io.opentelemetry.api.trace.Span.wrap(remote));
  }

  private record Recorded(io.opentelemetry.api.trace.Span span) implements Span {
    @Override
    public String traceparent() {
      SpanContext context = span.getSpanContext();
      return String.join(
          "-", "00", context.getTraceId(), context.getSpanId(), context.getTraceFlags().asHex());
    }

    @Override
    public void end(@Nullable String messageId, @Nullable String error) {
      if (messageId != null) {
        span.setAttribute("messaging.message.id", messageId);
      }
      if (error != null) {
        span.setStatus(StatusCode.ERROR, error);
      }
      span.end();
    }
  }
}
