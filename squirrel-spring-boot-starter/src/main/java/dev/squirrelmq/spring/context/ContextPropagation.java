package dev.squirrelmq.spring.context;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Message;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.ForwardingSquirrel;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.spring.TenantHolder;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Writes a thread's context into what it publishes, and gives it to the thread that handles the
 * message. Both are Micrometer observations, from which the application gets timers and spans.
 */
public final class ContextPropagation {
  static final String TRACEPARENT = "traceparent";

  /** Lets a trace pass through an application that has no tracer. */
  private static final ThreadLocal<@Nullable MessageContext> INCOMING_TRACE = new ThreadLocal<>();

  private final ObservationRegistry observations;
  private final @Nullable TenantHolder tenants;
  private final MdcHeader mdc;

  public ContextPropagation(
      ObservationRegistry observations, @Nullable TenantHolder tenants, Set<String> mdcKeys) {
    this.observations = observations;
    this.tenants = tenants;
    this.mdc = new MdcHeader(mdcKeys);
  }

  /** A view whose publishes carry the calling thread's context. */
  public Squirrel around(Squirrel next) {
    return new ForwardingSquirrel(next) {
      @Override
      public CompletableFuture<List<Published>> publishAllAsync(List<Envelope> envelopes) {
        return envelopes.isEmpty() ? next.publishAllAsync(envelopes) : observe(envelopes, next);
      }
    };
  }

  /** Does the work in the context of the message's publisher. */
  public void handle(MessageContext origin, Work work) throws Exception {
    Map<String, String> mdcBefore = requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
    MessageContext traceBefore = INCOMING_TRACE.get();
    SquirrelContext.Scope tenant = enter(origin.tenant());
    try {
      mdc.read(requireNonNullElse(origin.header(MdcHeader.NAME), ""));
      MDC.put(MdcHeader.MESSAGE_ID, origin.messageId());
      INCOMING_TRACE.set(origin);
      ReceiverContext<MessageContext> context =
          new ReceiverContext<>(MessageContext::header, Kind.CONSUMER);
      context.setCarrier(origin);
      Observation.createNotStarted("squirrel.client.process", () -> context, observations)
          .contextualName("process " + origin.subscription())
          .lowCardinalityKeyValue("subscription", origin.subscription())
          .highCardinalityKeyValue("messaging.destination.name", origin.topic())
          .highCardinalityKeyValue("messaging.message.id", origin.messageId())
          .observeChecked(work::run);
    } finally {
      INCOMING_TRACE.set(traceBefore);
      MDC.setContextMap(mdcBefore);
      tenant.close();
    }
  }

  private CompletableFuture<List<Published>> observe(List<Envelope> envelopes, Squirrel next) {
    Map<String, String> carried = new HashMap<>();
    SenderContext<Map<String, String>> context =
        new SenderContext<>((carrier, name, value) -> carried.put(name, value), Kind.PRODUCER);
    context.setCarrier(carried);
    Observation observation =
        Observation.createNotStarted("squirrel.client.publish", () -> context, observations)
            .contextualName("publish")
            .highCardinalityKeyValue("messaging.destination.name", envelopes.get(0).topic())
            .start();
    return Futures.of(() -> next.publishAllAsync(stamp(envelopes, carried)))
        .whenComplete(
            (published, failure) -> {
              if (failure != null) {
                observation.error(Futures.cause(failure));
              }
              observation.stop();
            });
  }

  private List<Envelope> stamp(List<Envelope> envelopes, Map<String, String> carried) {
    MessageContext incoming = INCOMING_TRACE.get();
    boolean passesThrough = !carried.containsKey(TRACEPARENT) && incoming != null;
    Function<String, @Nullable String> trace =
        passesThrough ? requireNonNull(incoming)::header : carried::remove;
    String traceparent = trace.apply(TRACEPARENT);
    String tracestate = trace.apply(Message.TRACE_STATE);
    String tenant = tenant();
    String entries = mdc.write();
    if (!entries.isEmpty()) {
      carried.put(MdcHeader.NAME, entries);
    }
    if (traceparent == null && tenant == null && carried.isEmpty()) {
      return envelopes;
    }
    return envelopes.stream()
        .map(
            given ->
                stamp(given, tenant, traceparent, carried)
                    .withTracestate(given.traceparent() == null ? tracestate : null))
        .toList();
  }

  /** Adds the context to an envelope, without overwriting what the publisher has set. */
  private static Envelope stamp(
      Envelope given,
      @Nullable String tenant,
      @Nullable String traceparent,
      Map<String, String> headers) {
    Envelope labelled =
        given.toBuilder()
            .tenant(given.tenant() != null ? given.tenant() : tenant)
            .traceparent(given.traceparent() != null ? given.traceparent() : traceparent)
            .build();
    try {
      return labelled.toBuilder().headers(headers).headers(given.headers()).build();
    } catch (SquirrelException.Invalid noRoom) {
      // The context helps to read logs, and is no reason to refuse a message.
      return labelled;
    }
  }

  private @Nullable String tenant() {
    String own = tenants == null ? null : tenants.get();
    return own != null && !own.isEmpty() ? own : SquirrelContext.tenant().orElse(null);
  }

  private SquirrelContext.Scope enter(@Nullable String tenant) {
    TenantHolder holder = tenants;
    if (holder == null) {
      return SquirrelContext.withTenant(tenant);
    }
    String before = holder.get();
    holder.set(tenant);
    SquirrelContext.Scope scope = SquirrelContext.withTenant(tenant);
    return () -> {
      scope.close();
      holder.set(before);
    };
  }
}
