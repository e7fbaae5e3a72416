package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node that has too few connections. */
class ShortageTest extends PushFixture {
  private static final Duration SHORT = Duration.ofMillis(300);

  @Test
  void oneAppsSlowReceiversLeaveConnectionsForAnotherApp() throws IOException {
    HttpPusher small = pusher(20, NEVER, NEVER);
    RawReceiver slow = silent();
    for (int i = 0; i < 100; i++) {
      var unused = send(open(small, "noisy", "s" + i, slow, NEVER), MESSAGE);
    }
    await().atMost(PATIENCE).until(() -> slow.accepted.get() == 5);

    assertThat(push(open(small, "quiet", "s", answering(OK), NEVER), MESSAGE)).isEqualTo(DELIVERED);
    assertThat(slow.accepted).hasValue(5);
  }

  @Test
  void theWaitForAConnectionIsNotPartOfTheTimeout() throws IOException {
    HttpPusher single = pusher(1, NEVER, NEVER);
    RawReceiver slow = silent();
    var first = send(open(single, "a", "s", slow, Duration.ofSeconds(4)), MESSAGE);
    await().atMost(PATIENCE).until(() -> slow.accepted.get() == 1);

    Outcome waited = push(open(single, "b", "s", answering(OK), Duration.ofSeconds(3)), MESSAGE);

    assertThat(waited).isEqualTo(DELIVERED);
    assertThat(((Outcome.Failed) outcome(first)).error()).startsWith("timeout");
  }

  @Test
  void aPushThatGetsNoConnectionIsHandedBackUnsent() throws IOException {
    HttpPusher single = pusher(1, SHORT, NEVER);
    RawReceiver slow = silent();
    Target target = open(single, "a", "s", slow, NEVER);
    var unused = send(target, MESSAGE);

    assertThat(push(target, MESSAGE))
        .isEqualTo(new Outcome.Unavailable("this node has no free connection"));
  }

  @Test
  void idleConnectionsAreClosedToMakeRoom() throws IOException {
    HttpPusher single = pusher(1, NEVER, NEVER);
    RawReceiver first = answering(OK);
    assertThat(push(open(single, "a", "s", first, NEVER), MESSAGE)).isEqualTo(DELIVERED);

    assertThat(push(open(single, "b", "s", answering(OK), NEVER), MESSAGE)).isEqualTo(DELIVERED);

    await().atMost(PATIENCE).until(first.open::isEmpty);
  }

  @Test
  void manyPushesTakeTurnsOnOneConnection() throws IOException {
    RawReceiver receiver = answering(OK);
    Target target = open(pusher(1, NEVER, NEVER), "a", "s", receiver, NEVER);

    assertThat(IntStream.range(0, 500).mapToObj(i -> send(target, MESSAGE)).toList())
        .map(PushFixture::outcome)
        .containsOnly(DELIVERED);
    assertThat(receiver.accepted).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", OK, "HTTP/1.1 413 No\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"})
  void aReceiverThatStopsReadingCannotKeepItsConnection(String reply) throws IOException {
    HttpPusher single = pusher(1, NEVER, SHORT);
    RawReceiver stalling =
        receiver(
            request -> {
              request.write(reply);
              new CountDownLatch(1).await();
            });
    Message large = message(Body.of(new byte[15 << 20], Body.BINARY), Map.of());
    push(open(single, "a", "s", stalling, SHORT), large);

    assertThat(push(open(single, "b", "s", answering(OK), NEVER), MESSAGE)).isEqualTo(DELIVERED);
  }

  private RawReceiver silent() throws IOException {
    return receiver(RawReceiver.Request::readBody);
  }

  private static HttpPusher pusher(int connections, Duration longestWait, Duration lifetime) {
    return new HttpPusher(
        vertx,
        null,
        new HttpPusher.Tuning(connections, longestWait, lifetime, InetAddress::getAllByName));
  }

  private Target open(
      HttpPusher from, String app, String subscription, RawReceiver receiver, Duration timeout) {
    return closing(
        from.open(
            new Endpoint(
                app,
                subscription,
                http(receiver.url(), timeout),
                1,
                true,
                false,
                () -> List.of(SECRET))));
  }
}
