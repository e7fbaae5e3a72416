package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.connector.BrokerHeaders;
import dev.squirrelmq.engine.spi.connector.Inbound;
import dev.squirrelmq.rabbitmq.RawProperties.Property;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what AMQP producers send. */
final class EnvelopeMapper {
  private EnvelopeMapper() {}

  /**
   * Maps an AMQP message to an envelope, or throws a {@code SquirrelException} that says why it
   * cannot.
   */
  static Inbound of(InboundMessage inbound, Source.Amqp source, int maxBodySize) {
    Map<String, String> headers = inbound.textHeaders();
    int hops = BrokerHeaders.hops(headers.get(BrokerHeaders.HOPS));
    check(inbound, hops, maxBodySize);
    String topic = topic(inbound.routingKey(), source.topic());
    if (source.tenant() != null) {
      headers.put(BrokerHeaders.TENANT, source.tenant());
    }
    Envelope.Builder envelope =
        Envelope.builder(topic, inbound.body())
            .idempotencyKey(idempotencyKey(inbound, source, topic, headers))
            .orderKey(headers.get(BrokerHeaders.ORDER_KEY))
            .tenant(headers.get(BrokerHeaders.TENANT))
            .traceparent(headers.get(BrokerHeaders.TRACEPARENT))
            .delay(BrokerHeaders.delay(headers.remove(BrokerHeaders.DELAY)));
    return new Inbound(
        envelope.build(),
        shownHeaders(inbound, source, topic, headers, hops),
        new OriginalForm(inbound.routingKey(), withHeaders(inbound.properties(), source.headers()))
            .write());
  }

  /** A source's headers must also reach the consumers that get the message in its original form. */
  private static RawProperties withHeaders(RawProperties original, Map<String, String> added) {
    if (added.isEmpty()) {
      return original;
    }
    RawProperties properties = original.copy();
    added.forEach(
        (name, value) -> {
          if (Headers.isPlain(name)) {
            properties.removeHeaders(name::equalsIgnoreCase);
            properties.put(Field.of(name, value));
          }
        });
    return properties;
  }

  private static String topic(String routingKey, @Nullable String fallback) {
    try {
      Rules.topic("the routing key, as a topic,", routingKey);
      Rules.notReserved("the routing key, as a topic,", routingKey);
      return routingKey;
    } catch (SquirrelException.Invalid noTopic) {
      if (fallback == null) {
        throw noTopic;
      }
      return fallback;
    }
  }

  /**
   * The most important headers come first, because the engine drops the last ones if there are too
   * many.
   */
  private static Map<String, String> shownHeaders(
      InboundMessage inbound,
      Source.Amqp source,
      String topic,
      Map<String, String> headers,
      int hops) {
    Map<String, String> shown = new LinkedHashMap<>();
    if (hops > 0) {
      shown.put(BrokerHeaders.HOPS, Integer.toString(hops));
    }
    source.headers().forEach(shown::putIfAbsent);
    if (!topic.equals(inbound.routingKey())) {
      shown.put(RoutingKeys.HEADER, ValueText.text(inbound.routingKey()));
    }
    PropertyHeaders.of(inbound.properties()).forEach(shown::putIfAbsent);
    headers.forEach(
        (name, value) -> {
          if (Headers.isPlain(name) && !PropertyHeaders.isUser(name)) {
            shown.putIfAbsent(name, value);
          }
        });
    return shown;
  }

  static SquirrelException expirationRefusal() {
    return new SquirrelException.Invalid(
        "expiration is set, which can mean a delay as well as a time to live: for a delay send the"
            + " header x-delay, in milliseconds; for a time to live set ttl on the subscription");
  }

  private static void check(InboundMessage inbound, int hops, int maxBodySize) {
    BrokerHeaders.requireNoLoop(hops);
    if (inbound.exchange().equals(BrokerNames.INTAKE_EXCHANGE)
        && inbound.properties().get(Property.EXPIRATION) != null) {
      throw expirationRefusal();
    }
    if (inbound.size() > maxBodySize) {
      throw SquirrelException.Invalid.tooLarge(
          "the body is too large: it has %d bytes, and squirrel.max-body-size allows %d"
              .formatted(inbound.size(), maxBodySize));
    }
  }

  /**
   * Producers reuse a {@code message_id} carelessly, so it makes a duplicate only with the rest. A
   * message that has left Squirrel is told apart by Squirrel's id too, or it would be taken for a
   * repeat of itself when a source taps it. An adopted queue got every repeat before, and still
   * does.
   */
  private static @Nullable String idempotencyKey(
      InboundMessage inbound, Source.Amqp source, String topic, Map<String, String> headers) {
    String given = headers.get(BrokerHeaders.IDEMPOTENCY_KEY);
    String id =
        headers.getOrDefault(BrokerHeaders.MESSAGE_ID, "")
            + requireNonNullElse(inbound.properties().get(Property.MESSAGE_ID), "");
    if (given != null || id.isEmpty() || AdoptedSources.includes(source)) {
      return given;
    }
    MessageDigest digest = sha256();
    String tenant = headers.getOrDefault(BrokerHeaders.TENANT, "");
    // Many routing keys may share a source's topic.
    String route = inbound.routingKey().isEmpty() ? topic : inbound.routingKey();
    for (String part :
        List.of(id, route, tenant, headers.getOrDefault(BrokerHeaders.ORDER_KEY, ""))) {
      digest.update((part.length() + ":" + part).getBytes(UTF_8));
    }
    byte[] hash = Arrays.copyOf(digest.digest(inbound.body().bytes()), 18);
    return "amqp-" + Base64.getUrlEncoder().encodeToString(hash);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
