package dev.squirrelmq.javaapi;

import static dev.squirrelmq.javaapi.Fixture.HOUR;
import static dev.squirrelmq.javaapi.Fixture.NODE;
import static dev.squirrelmq.javaapi.Fixture.pulling;
import static dev.squirrelmq.javaapi.Fixture.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Message;
import dev.squirrelmq.MessageRef;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.testbed.Nginx;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
class BehindNginxTest {
  private static final int NGINX_BODY_LIMIT = 1024 * 1024;

  @AutoClose private static final Nginx NGINX = Nginx.inFrontOf(NODE.url());

  @AutoClose
  private final SquirrelClient client =
      Fixture.client(NGINX.url(), Fixture.newApp()).retryFor(Duration.ZERO).build();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "plain-1.a",
        "order/7",
        "a//b/../cancel",
        "/",
        "..",
        "50%2F?x=1&y#z",
        "订单 +1;a\\b"
      })
  void aMessageIsReachedByAnyIdempotencyKey(String key) {
    String id =
        client.publish("a", "text", message -> message.idempotencyKey(key).delay(HOUR)).id();
    MessageRef ref = MessageRef.of("key:" + key);
    Messages messages = client.messages();

    assertThat(messages.trace(ref).id()).isEqualTo(id);
    assertThat(messages.body(ref).asText()).isEqualTo("text");
    assertThat(messages.reschedule(ref, new Messages.Due(HOUR.plus(HOUR), null)).id())
        .isEqualTo(id);
    assertThat(messages.cancel(ref).state()).isEqualTo(MessageState.CANCELLED);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, NGINX_BODY_LIMIT})
  void aMessageUpToNginxsLimitKeepsItsTopicBodyAndHeaders(int size) {
    String topic = "订单.50%2F?;";
    byte[] bytes = new byte[size];
    new Random(1).nextBytes(bytes);
    Map<String, String> headers = Map.of("order_id", "7,税 =", "squirrel.mdc", "a=b", "plain", "c");
    client.subscriptions().put("s", pulling("#").build());

    client.publish(Envelope.builder(topic, Body.of(bytes, Body.BINARY)).headers(headers).build());

    Message received = take(client.inlet("s"), 1).get(0);
    assertThat(received.topic()).isEqualTo(topic);
    assertThat(received.body().bytes()).isEqualTo(bytes);
    assertThat(received.headers()).isEqualTo(headers);
  }

  @Test
  void aLargerMessageIsRefusedWithTheSettingToChange() {
    Body body = Body.of(new byte[NGINX_BODY_LIMIT + 1], Body.BINARY);

    assertThatThrownBy(() -> client.publish(Envelope.builder("a", body).build()))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageContaining("client_max_body_size");
  }
}
