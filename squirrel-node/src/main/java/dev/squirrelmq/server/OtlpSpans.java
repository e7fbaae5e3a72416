package dev.squirrelmq.server;

import dev.squirrelmq.BaseUrl;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Message;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.observe.Spans;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.TraceStateBuilder;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import io.opentelemetry.sdk.common.export.ProxyOptions;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Exports spans by OTLP over HTTP. The standard {@code OTEL_} variables tune it. */
final class OtlpSpans implements Spans, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OtlpSpans.class);
  private static final Pattern BUILT_IN_SAMPLER =
      Pattern.compile("(parentbased_)?(always_on|always_off|traceidratio)");

  private final OpenTelemetrySdk sdk;
  private final Tracer tracer;

  OtlpSpans(String url) {
    BaseUrl endpoint = BaseUrl.parse(Setting.OTLP_ENDPOINT.key(), url);
    try {
      sdk =
          AutoConfiguredOpenTelemetrySdk.builder()
              .addPropertiesSupplier(() -> Map.of("otel.service.name", "squirrel"))
              .addPropertiesCustomizer(given -> overrides(given, endpoint))
              .addSpanExporterCustomizer((exporter, given) -> reaching(endpoint, exporter, given))
              .disableShutdownHook()
              .build()
              .getOpenTelemetrySdk();
    } catch (ConfigurationException e) {
      throw new StartupException("an OTEL_ variable is wrong: " + e.getMessage(), e);
    }
    tracer = sdk.getTracer("dev.squirrelmq");
  }

  /**
   * The variables are often set for every program in a cluster, and may name parts of OpenTelemetry
   * that a node does not have. The SDK would refuse to start.
   */
  private static Map<String, String> overrides(ConfigProperties given, BaseUrl endpoint) {
    Map<String, String> overrides = new HashMap<>();
    String host = endpoint.needsLookup() ? "collector.invalid" : endpoint.host();
    BaseUrl named = new BaseUrl(endpoint.secure(), null, host, endpoint.port(), endpoint.path());
    overrides.put("otel.exporter.otlp.endpoint", named.toString());
    overrides.put("otel.exporter.otlp.protocol", "http/protobuf");
    overrides.put("otel.exporter.otlp.traces.protocol", "http/protobuf");
    overrides.put("otel.propagators", "none");
    overrides.put("otel.metrics.exporter", "none");
    overrides.put("otel.logs.exporter", "none");
    if (!given.getString("otel.traces.exporter", "").equals("none")) {
      overrides.put("otel.traces.exporter", "otlp");
    }
    String sampler = given.getString("otel.traces.sampler");
    if (sampler != null && !BUILT_IN_SAMPLER.matcher(sampler).matches()) {
      LOG.warn("A node has no sampler {}, and uses parentbased_always_on", Rules.quote(sampler));
      overrides.put("otel.traces.sampler", "parentbased_always_on");
    }
    return overrides;
  }

  /**
   * The exporter takes no host name with an underscore, and cannot change its URL when the host's
   * address does. So it gets a stand-in name, and the collector as its proxy: every HTTP/1.1 server
   * must understand a request in the form meant for a proxy.
   */
  private static SpanExporter reaching(
      BaseUrl endpoint, SpanExporter exporter, ConfigProperties given) {
    if (endpoint.needsLookup()
        && given.getString("otel.exporter.otlp.traces.endpoint") == null
        && exporter instanceof OtlpHttpSpanExporter otlp) {
      try (otlp) {
        return otlp.toBuilder().setProxy(ProxyOptions.create(new AsProxy(endpoint))).build();
      }
    }
    return exporter;
  }

  @Override
  public Span publish(String app, Envelope envelope) {
    return new Recorded(
        span("publish", app, envelope.topic(), envelope.traceparent(), envelope.headers())
            .setSpanKind(SpanKind.PRODUCER)
            .startSpan());
  }

  @Override
  public Span deliver(String app, String subscription, Message message, int attempt) {
    return new Recorded(
        span("deliver", app, message.topic(), message.traceparent(), message.headers())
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
      String operation,
      String app,
      String topic,
      @Nullable String traceparent,
      Map<String, String> headers) {
    return tracer
        .spanBuilder(operation)
        .setParent(traceparent == null ? Context.root() : parent(traceparent, headers))
        .setAttribute("messaging.system", "squirrel")
        .setAttribute("messaging.operation.name", operation)
        .setAttribute("messaging.destination.name", topic)
        .setAttribute("squirrel.app", app);
  }

  /** An envelope admits only the form VERSION-TRACE-SPAN-FLAGS. */
  private static Context parent(String traceparent, Map<String, String> headers) {
    String[] parts = traceparent.split("-", -1);
    SpanContext remote =
        SpanContext.createFromRemoteParent(
            parts[1], parts[2], TraceFlags.fromHex(parts[3], 0), state(headers));
    return Context.root().with(io.opentelemetry.api.trace.Span.wrap(remote));
  }

  private static TraceState state(Map<String, String> headers) {
    String[] members = headers.getOrDefault(Message.TRACE_STATE, "").split(",", -1);
    TraceStateBuilder state = TraceState.builder();
    // The builder skips what is malformed, and puts each member before the earlier ones.
    for (int i = members.length - 1; i >= 0; i--) {
      String[] sides = members[i].strip().split("=", 2);
      if (sides.length == 2) {
        state.put(sides[0], sides[1]);
      }
    }
    return state.build();
  }

  /** Sends each request to the present address of one server. */
  private static final class AsProxy extends ProxySelector {
    private final BaseUrl server;

    AsProxy(BaseUrl server) {
      this.server = server;
    }

    @Override
    public List<Proxy> select(URI uri) {
      try {
        String address = server.resolve("").getHost();
        return List.of(new Proxy(Proxy.Type.HTTP, new InetSocketAddress(address, server.port())));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {
      // The exporter logs it, and there is no other address to try.
    }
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
