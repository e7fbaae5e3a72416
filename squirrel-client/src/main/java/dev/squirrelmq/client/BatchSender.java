package dev.squirrelmq.client;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Published;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Sends a batch of publishes as one request, and finds out which publish caused a refusal. */
final class BatchSender {
  private final ApiTransport endpoint;
  private volatile long lastAcceptedAt = System.nanoTime();

  BatchSender(ApiTransport endpoint) {
    this.endpoint = endpoint;
  }

  /** Sends the batch, and returns a task that completes each caller's future. */
  Runnable send(List<PendingPublish> batch) {
    List<Runnable> answers = new ArrayList<>(batch.size());
    send(batch, answers);
    return () -> answers.forEach(Runnable::run);
  }

  private void send(List<PendingPublish> batch, List<Runnable> answers) {
    try {
      List<Published> published = post(batch);
      int from = 0;
      for (PendingPublish publish : batch) {
        List<Published> own = published.subList(from, from + publish.parts.size());
        answers.add(() -> publish.answer(own));
        from += own.size();
      }
    } catch (CancellationException e) {
      List<PendingPublish> wanted = batch.stream().filter(one -> !one.isCancelled()).toList();
      if (!wanted.isEmpty()) {
        send(wanted, answers);
      }
    } catch (RuntimeException | Error failure) {
      if (batch.size() > 1 && maySpareSome(failure)) {
        int half = batch.size() / 2;
        send(batch.subList(0, half), answers);
        send(batch.subList(half, batch.size()), answers);
      } else {
        batch.forEach(one -> answers.add(() -> one.result.completeExceptionally(failure)));
      }
    }
  }

  /** Whether one publish may have caused the refusal, so that the others could succeed alone. */
  private static boolean maySpareSome(Throwable failure) {
    return failure instanceof SquirrelException.Invalid
        || failure instanceof SquirrelException.Forbidden
        || failure instanceof SquirrelException.Failed
        || (failure instanceof SquirrelException refusal
            && refusal.code().equals(SquirrelClient.TOO_MANY_PENDING));
  }

  private List<Published> post(List<PendingPublish> batch) {
    PendingPublish newest = batch.get(batch.size() - 1);
    boolean single = batch.size() == 1 && newest.parts.size() == 1;
    if (newest.large != null && newest.length > Limits.BATCH_BYTES) {
      return post(raw(newest.large), batch, true);
    }
    try {
      byte[] json = single ? newest.parts.get(0) : array(batch);
      return post(ApiRequest.post("messages").body(json, Body.JSON), batch, single);
    } catch (SquirrelException.Invalid e) {
      boolean tooLargeForProxy =
          e.status() == 413 && e.code().equals(SquirrelClient.UNEXPECTED_REPLY);
      if (newest.large == null || !tooLargeForProxy) {
        throw e;
      }
      // JSON makes a body longer, so the raw body may still fit into a request.
      return post(raw(newest.large), batch, true);
    }
  }

  private List<Published> post(ApiRequest call, List<PendingPublish> batch, boolean single) {
    PendingPublish newest = batch.get(batch.size() - 1);
    // Time spent in a queue that was moving does not count against the time to retry.
    long accepted = lastAcceptedAt;
    long since = newest.calledAt - accepted > 0 ? newest.calledAt : accepted;
    ApiResponse reply =
        endpoint.send(
            call.repeatable(),
            since,
            !single,
            () -> batch.stream().anyMatch(PendingPublish::isCancelled));
    lastAcceptedAt = System.nanoTime();
    return single ? List.of(reply.as(Published.class)) : List.of(reply.as(Published[].class));
  }

  private static byte[] array(List<PendingPublish> batch) {
    ByteArrayOutputStream json =
        new ByteArrayOutputStream(Math.toIntExact(batch.stream().mapToLong(s -> s.length).sum()));
    for (PendingPublish publish : batch) {
      for (byte[] part : publish.parts) {
        json.write(json.size() == 0 ? '[' : ',');
        json.writeBytes(part);
      }
    }
    json.write(']');
    return json.toByteArray();
  }

  /** The route that takes a body as it is, and everything else as headers. */
  private static ApiRequest raw(Envelope envelope) {
    String key = ascii("idempotencyKey", requireNonNull(envelope.idempotencyKey()));
    ApiRequest call =
        ApiRequest.about("POST", "topics", "name", envelope.topic(), "messages")
            .body(envelope.body().bytes(), ascii("contentType", envelope.body().contentType()))
            .header("Idempotency-Key", '"' + key.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
            .header("traceparent", envelope.traceparent());
    BiConsumer<String, @Nullable Object> option =
        (name, value) ->
            call.header(
                "Squirrel-" + name, value == null ? null : ApiRequest.encode(value.toString()));
    option.accept("Delay", envelope.delay());
    option.accept("Deliver-At", envelope.deliverAt());
    option.accept("Ttl", envelope.ttl());
    option.accept("Order-Key", envelope.orderKey());
    option.accept("Tenant", envelope.tenant());
    option.accept("Mandatory", envelope.mandatory());
    StringJoiner listed = new StringJoiner(",");
    envelope
        .headers()
        .forEach(
            (name, value) -> {
              if (Rules.passesProxies(name)) {
                option.accept("Header-" + name, value);
              } else {
                listed.add(ApiRequest.encode(name) + "=" + ApiRequest.encode(value));
              }
            });
    return call.header("Squirrel-Headers", listed.length() == 0 ? null : listed.toString());
  }

  private static String ascii(String field, String value) {
    if (!StandardCharsets.US_ASCII.newEncoder().canEncode(value)) {
      throw Rules.broken(
          field, value, "must be ASCII for a message that is too large to send as JSON");
    }
    return value;
  }
}
