package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.POST;
import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Published;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.CloudEvents;
import dev.squirrelmq.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The three ways to publish: a plain body, envelopes, and CloudEvents. */
final class PublishRoutes {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final String EVENT = "application/cloudevents+json";
  private static final String EVENTS = "application/cloudevents-batch+json";
  private static final Set<Integer> ABOUT_A_MESSAGE = Set.of(400, 403, 409, 413, 422);

  private PublishRoutes() {}

  static List<ApiRoute> all(int maxBodySize) {
    return List.of(
        new ApiRoute(POST, "/v1/topics/{topic}/messages")
            .variableAlsoAs("name")
            .withOptions()
            .upTo(maxBodySize)
            .asynchronous(PublishRoutes::body),
        new ApiRoute(POST, "/v1/messages")
            .withoutOptions("put a message's options into its envelope")
            .upTo(Limits.BATCH_BYTES)
            .asynchronous(PublishRoutes::envelopes),
        new ApiRoute(POST, "/v1/cloudevents")
            .withOptions()
            .upTo(Limits.BATCH_BYTES)
            .asynchronous(PublishRoutes::cloudEvents));
  }

  private static CompletableFuture<ApiReply> body(ApiCall call) {
    Envelope envelope =
        PublishHeaders.apply(call.head(), Envelope.builder(call.subject(), verbatim(call)))
            .idempotencyKey(PublishHeaders.idempotencyKey(call.head()))
            .build();
    return publish(call, traced(call, List.of(envelope)), false);
  }

  private static CompletableFuture<ApiReply> envelopes(ApiCall call) {
    Json.Batch batch = Json.readBatch(call.body());
    List<Envelope> envelopes = batch.envelopes();
    String key = PublishHeaders.idempotencyKey(call.head());
    if (key != null) {
      if (batch.array()) {
        throw new SquirrelException.Invalid(
            "Idempotency-Key is for one envelope; in an array, give each its idempotencyKey");
      }
      String own = envelopes.get(0).idempotencyKey();
      if (own != null && !own.equals(key)) {
        throw Rules.broken("idempotencyKey", own, "differs from the header Idempotency-Key");
      }
      envelopes = List.of(envelopes.get(0).toBuilder().idempotencyKey(key).build());
    }
    return publish(call, traced(call, envelopes), batch.array());
  }

  private static CompletableFuture<ApiReply> cloudEvents(ApiCall call) {
    RequestHead head = call.head();
    if (PublishHeaders.idempotencyKey(head) != null) {
      throw PublishHeaders.unknown("Idempotency-Key", "an event's source and id are its key");
    }
    String type = contentType(head).split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    List<Envelope> events;
    if (type.equals(EVENTS)) {
      events = CloudEvents.batch(call.body());
    } else if (type.equals(EVENT)) {
      events = List.of(CloudEvents.structured(call.body()));
    } else if (type.startsWith("application/cloudevents")) {
      throw Problems.unsupported("Content-Type", type, "must be " + EVENT + " or " + EVENTS);
    } else {
      events = List.of(CloudEvents.of(attributes(head), verbatim(call)));
    }

    List<Envelope> envelopes =
        events.stream()
            .map(event -> PublishHeaders.apply(head, event.toBuilder()).build())
            .toList();
    return publish(call, traced(call, envelopes), type.equals(EVENTS));
  }

  private static CompletableFuture<ApiReply> publish(
      ApiCall call, List<Envelope> all, boolean array) {
    CompletableFuture<List<Published>> stored =
        Futures.of(() -> call.squirrel().publishAllAsync(all));
    if (array && all.size() == 1) {
      stored =
          stored.exceptionallyCompose(failure -> CompletableFuture.failedFuture(atFirst(failure)));
    }
    return stored.thenApply(
        published -> ApiReply.deferred(202, array ? published : published.get(0)));
  }

  /** The engine cannot tell an array of one from a lone message, and so names no index for it. */
  private static Throwable atFirst(Throwable failure) {
    return Futures.cause(failure) instanceof SquirrelException refusal
            && ABOUT_A_MESSAGE.contains(refusal.status())
        ? refusal.at("messages[0]")
        : failure;
  }

  /** Gives the request's trace context to each envelope that has none of its own. */
  private static List<Envelope> traced(ApiCall call, List<Envelope> envelopes) {
    String traceparent = PublishHeaders.traceparent(call.head());
    if (traceparent == null) {
      return envelopes;
    }
    String tracestate = PublishHeaders.tracestate(call.head());
    return envelopes.stream()
        .map(
            each ->
                each.traceparent() != null
                    ? each
                    : each.toBuilder().traceparent(traceparent).build().withTracestate(tracestate))
        .toList();
  }

  private static Map<String, String> attributes(RequestHead head) {
    Map<String, String> attributes = new LinkedHashMap<>();
    for (String name : head.headers().names()) {
      if (RequestHead.startsWith(name, CloudEvents.HEADER_PREFIX)) {
        attributes.put(
            name.substring(CloudEvents.HEADER_PREFIX.length()).toLowerCase(Locale.ROOT),
            WireText.decode(name, WireText.unquote(requireNonNull(head.single(name)))));
      }
    }
    return attributes;
  }

  private static Body verbatim(ApiCall call) {
    String type = contentType(call.head());
    byte[] bytes = call.body();
    if (RequestHead.startsWith(type, FORM)
        && bytes.length > 0
        && (bytes[0] == '{' || bytes[0] == '[')) {
      throw Problems.unsupported(
          "Content-Type",
          type,
          "is curl's default, but the body looks like JSON: add -H 'Content-Type: application/json'");
    }
    return Body.of(bytes, type);
  }

  private static String contentType(RequestHead head) {
    String given = head.single("Content-Type");
    return given == null || given.isEmpty() ? Body.BINARY : WireText.utf8("Content-Type", given);
  }
}
