package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.LongStringHelper;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.connector.Inbound;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeMapperTest {
  private static final int MAX_BODY_SIZE = 10;

  @Test
  void aKeyMayBeBytesAndIsNeverDropped() {
    byte[] key = "k".getBytes(UTF_8);
    List<String> names =
        List.of("squirrel-idempotency-key", "Squirrel-Tenant", "squirrel-order-key");

    assertThat(read("a", null, "", Map.of(names.get(0), key, names.get(1), key, names.get(2), key)))
        .extracting(Envelope::idempotencyKey, Envelope::tenant, Envelope::orderKey)
        .containsOnly("k");
    byte[] noText = {-1};
    for (String name : names) {
      for (Object value :
          List.of(true, List.of("k"), noText, LongStringHelper.asLongString(noText))) {
        assertThatThrownBy(() -> read("a", null, "", Map.of(name, value)))
            .isInstanceOf(SquirrelException.Invalid.class)
            .hasMessageContaining(name);
      }
    }
  }

  @Test
  void aPublishersHeadersBecomeTextAndSquirrelsAndTheBrokersDoNot() {
    Map<String, Object> headers = new HashMap<>();
    headers.putAll(Map.of("text", "é", "number", 7L, "flag", true, "list", List.of(1)));
    headers.putAll(Map.of("squirrel-receipt", "secret", "x-delivery-count", 3, "CC", "other"));
    headers.put("binary", LongStringHelper.asLongString(new byte[] {-1}));
    headers.put("nothing", null);

    assertThat(inbound("a", null, "", headers).headers())
        .isEqualTo(
            Map.of(
                "text",
                "é",
                "number",
                "7",
                "flag",
                "true",
                "list",
                "[1]",
                "binary",
                "base64:/w==",
                "nothing",
                ""));
  }

  @Test
  void aValueOfAnyDepthIsShownToABoundedOne() {
    Object value = 1;
    for (int i = 0; i < 40; i++) {
      value = List.of(value);
    }

    assertThat(inbound("a", null, "", Map.of("deep", value)).headers())
        .containsEntry("deep", "[".repeat(32) + "\"…\"" + "]".repeat(32));
  }

  @Test
  void aDelayIsAnyKindOfNumber() {
    assertThat(Stream.<Object>of(1500, 1500L, (short) 1500, 1499.5, "1500", new BigDecimal(1500)))
        .map(EnvelopeMapperTest::delay)
        .containsOnly(Duration.ofMillis(1500));
    assertThat(delay(8.64e7)).isEqualTo(Duration.ofDays(1));
    assertThat(delay(-1500)).isNull();
  }

  @Test
  void aDelayThatCannotBeReadIsNeverTakenForNone() {
    for (Object value : List.of("5s", "", true, Double.NaN, Long.MAX_VALUE, "1E99")) {
      assertThatThrownBy(() -> delay(value))
          .isInstanceOf(SquirrelException.Invalid.class)
          .hasMessageContaining("x-delay");
    }
  }

  @Test
  void aDuplicateHasTheSameIdTopicBodyAndTenant() {
    String key = read("a", "1", "x", Map.of()).idempotencyKey();

    assertThat(read("a", "1", "x", Map.of("try", 2)).idempotencyKey()).isEqualTo(key).isNotNull();
    assertThat(
            List.of(
                read("a", "2", "x", Map.of()),
                read("b", "1", "x", Map.of()),
                read("a", "1", "y", Map.of()),
                read("a", "1", "x", Map.of("squirrel-tenant", "acme"))))
        .map(Envelope::idempotencyKey)
        .doesNotContain(key);
    assertThat(read("a", null, "x", Map.of()).idempotencyKey()).isNull();
  }

  @Test
  void aBodyIsRefusedOneBytePastTheLimit() {
    assertThat(read("a", null, "x".repeat(10), Map.of()).body().size()).isEqualTo(10);
    assertThatThrownBy(() -> read("a", null, "x".repeat(11), Map.of()))
        .hasMessageContaining("squirrel.max-body-size");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a..b", "a.*", "a b", "a/b"})
  void aRoutingKeyMustBeATopic(String routingKey) {
    assertThatThrownBy(() -> read(routingKey, null, "", Map.of())).hasMessageContaining("topic");
  }

  @Test
  void randomInputIsReadOrRefusedWithAReason() {
    Random random = new Random(1);
    List<String> names =
        List.of(
            "x-delay", "X-Delay", "squirrel-hops", "squirrel-tenant", "traceparent", "a b", "a");
    List<Object> values =
        List.of("", "\0", "-1", "1E-99", "界".repeat(300), 9, -0.0f, 1e300, false, Map.of());
    for (int i = 0; i < 5_000; i++) {
      Map<String, Object> headers = new HashMap<>();
      random
          .ints(random.nextInt(4), 0, names.size())
          .forEach(n -> headers.put(names.get(n), values.get(random.nextInt(values.size()))));
      try {
        assertThat(read("a", "1", "x", headers).topic()).isEqualTo("a");
      } catch (SquirrelException.Invalid refusal) {
        assertThat(refusal.detail()).isNotBlank();
      }
    }
  }

  private static Duration delay(Object value) {
    return read("a", null, "", Map.of("x-delay", value)).delay();
  }

  private static Envelope read(String key, String id, String body, Map<String, Object> headers) {
    return inbound(key, id, body, headers).envelope();
  }

  private static Inbound inbound(String key, String id, String body, Map<String, Object> headers) {
    AMQP.BasicProperties properties =
        new AMQP.BasicProperties.Builder().messageId(id).headers(headers).build();
    try {
      byte[] header = properties.toFrame(1, 0).getPayload();
      RawProperties raw = new AmqpFrame(AMQP.FRAME_HEADER, 1, header).properties();
      return EnvelopeMapper.of(
          InboundMessage.of("squirrel", key, raw, body.getBytes(UTF_8), null),
          new Source.Amqp("squirrel", List.of("#"), null),
          MAX_BODY_SIZE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
