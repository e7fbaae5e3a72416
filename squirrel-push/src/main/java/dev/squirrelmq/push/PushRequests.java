package dev.squirrelmq.push;

import static io.netty.util.AsciiString.cached;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Pusher;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.AsciiString;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** Turns one subscription's deliveries into signed requests. For one thread. */
final class PushRequests {
  // Each value is encoded here, or was checked for control characters when it came in.
  private static final HttpHeadersFactory UNCHECKED =
      DefaultHttpHeadersFactory.headersFactory().withValidation(false);

  private static final AsciiString HOST = cached("Host");
  private static final AsciiString USER_AGENT = cached("User-Agent");
  private static final AsciiString SQUIRREL = cached("Squirrel");
  private static final AsciiString CONTENT_TYPE = cached("Content-Type");
  private static final AsciiString CONTENT_LENGTH = cached("Content-Length");
  private static final AsciiString ID = cached("webhook-id");
  private static final AsciiString TIMESTAMP = cached("webhook-timestamp");
  private static final AsciiString SIGNATURE = cached("webhook-signature");
  private static final AsciiString TOPIC = cached("Squirrel-Topic");
  private static final AsciiString SUBSCRIPTION = cached("Squirrel-Subscription");
  private static final AsciiString ATTEMPT = cached("Squirrel-Attempt");
  private static final AsciiString PUBLISHER = cached("Squirrel-Publisher");
  private static final AsciiString TENANT = cached("Squirrel-Tenant");
  private static final AsciiString ORDER_KEY = cached("Squirrel-Order-Key");
  private static final AsciiString TRACEPARENT = cached("traceparent");

  private final Pusher.Endpoint endpoint;
  private final String path;
  private final AsciiString host;
  private final Signer signer;

  PushRequests(Pusher.Endpoint endpoint, PushUrl url) {
    this.endpoint = endpoint;
    this.path = url.path();
    this.host = new AsciiString(url.authority());
    this.signer = new Signer(endpoint.secrets());
  }

  FullHttpRequest of(Delivery delivery, InetAddress receiver) {
    Message message = delivery.message();
    byte[] body = message.body().bytes();
    String timestamp = Long.toString(System.currentTimeMillis() / 1000);
    HttpHeaders headers =
        UNCHECKED
            .newHeaders()
            .add(HOST, host)
            .add(CONTENT_TYPE, new AsciiString(message.body().contentType().getBytes(UTF_8), false))
            .addInt(CONTENT_LENGTH, body.length)
            .add(ID, message.id())
            .add(TIMESTAMP, timestamp)
            .add(SIGNATURE, signer.sign(message.id(), timestamp, body))
            .add(SUBSCRIPTION, endpoint.subscription())
            .addInt(ATTEMPT, delivery.attempt());
    describe(message, headers);
    if (endpoint.target().format() == TargetSettings.Format.CLOUDEVENTS) {
      CloudEventHeaders.add(headers, endpoint.app(), message);
    }
    endpoint.target().headers().forEach(headers::add);
    if (!headers.contains(USER_AGENT)) {
      headers.add(USER_AGENT, SQUIRREL);
    }
    if (!message.headers().isEmpty()) {
      // Whoever owns the subscription, a public address may be a third party's.
      MessageHeaders.add(headers, message, !AddressGuard.allows(receiver, false));
    }
    return new DefaultFullHttpRequest(
        HttpVersion.HTTP_1_1,
        HttpMethod.POST,
        path,
        Unpooled.wrappedBuffer(body),
        headers,
        EmptyHttpHeaders.INSTANCE);
  }

  private static void describe(Message message, HttpHeaders headers) {
    addText(headers, TOPIC, message.topic());
    addText(headers, PUBLISHER, message.publishedBy());
    addText(headers, TENANT, message.tenant());
    addText(headers, ORDER_KEY, message.orderKey());
    addText(headers, TRACEPARENT, message.traceparent());
  }

  private static void addText(HttpHeaders headers, CharSequence name, @Nullable String text) {
    if (text != null) {
      headers.add(name, PercentEncoding.SQUIRREL.encode(text));
    }
  }
}
