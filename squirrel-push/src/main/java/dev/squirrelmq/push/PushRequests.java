package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.PushBatch;
import io.vertx.core.MultiMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns one subscription's deliveries into signed requests. It is not thread-safe. */
final class PushRequests {
  private final Endpoint endpoint;
  private final TargetSettings.Http settings;
  private final String path;
  private final String host;
  private final Signer signer;

  PushRequests(Endpoint endpoint, PushUrl url) {
    this.endpoint = endpoint;
    this.settings = endpoint.target(TargetSettings.Http.class);
    this.path = url.path();
    this.host = url.authority();
    this.signer = new Signer(endpoint.secrets());
  }

  PushRequest of(Delivery delivery, Route route, @Nullable String authorization) {
    Message message = delivery.message();
    byte[] body = message.body().bytes();
    MultiMap headers =
        signedHeaders(message.id(), message.body().contentType(), body, authorization)
            .add("Squirrel-Attempt", Integer.toString(delivery.attempt()));
    describe(message, headers);
    if (settings.format() == TargetSettings.Format.CLOUDEVENTS) {
      CloudEventHeaders.add(headers, endpoint.app(), message);
    }
    if (!message.headers().isEmpty()) {
      // Whoever owns the subscription, a public address may be a third party's.
      MessageHeaders.add(headers, message, route.internal());
    }
    boolean needsReplyBody = settings.successWhen() != null;
    return new PushRequest(path, headers, ByteBuffer.wrap(body), needsReplyBody);
  }

  /** The id is new each time, so that a receiver that remembers ids never skips a retry. */
  PushRequest ofBatch(List<Delivery> batch, Route route, @Nullable String authorization) {
    List<PushBatch.Item> items = new ArrayList<>();
    for (Delivery delivery : batch) {
      Message message = delivery.message();
      items.add(
          new PushBatch.Item(
              delivery.attempt(),
              route.internal() ? message : MessageHeaders.withoutLogContext(message)));
    }
    byte[] body = Json.write(new PushBatch(items));
    String id = PushBatch.ID_PREFIX + UUID.randomUUID();
    MultiMap headers = signedHeaders(id, Body.JSON, body, authorization);
    return new PushRequest(path, headers, ByteBuffer.wrap(body), true);
  }

  private MultiMap signedHeaders(
      String id, String contentType, byte[] body, @Nullable String authorization) {
    String timestamp = Long.toString(System.currentTimeMillis() / 1000);
    MultiMap headers =
        MultiMap.caseInsensitiveMultiMap()
            .add("Host", host)
            .add("Content-Type", asUtf8Bytes(contentType))
            .add("Content-Length", Integer.toString(body.length))
            .add("webhook-id", id)
            .add("webhook-timestamp", timestamp)
            .add("webhook-signature", signer.sign(id, timestamp, body))
            .add("Squirrel-Subscription", endpoint.subscription());
    settings.headers().forEach(headers::add);
    if (authorization != null) {
      headers.add("Authorization", authorization);
    }
    if (!headers.contains("User-Agent")) {
      headers.add("User-Agent", "Squirrel");
    }
    return headers;
  }

  /** Vert.x writes each character of a header as one byte. */
  private static String asUtf8Bytes(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  private static void describe(Message message, MultiMap headers) {
    addText(headers, "Squirrel-Topic", message.topic());
    addText(headers, "Squirrel-Publisher", message.publishedBy());
    addText(headers, "Squirrel-Tenant", message.tenant());
    addText(headers, "Squirrel-Order-Key", message.orderKey());
    addText(headers, "traceparent", message.traceparent());
  }

  private static void addText(MultiMap headers, String name, @Nullable String text) {
    if (text != null) {
      headers.add(name, PercentEncoding.SQUIRREL.encode(text));
    }
  }
}
