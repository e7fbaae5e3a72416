package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PushConnectionTest extends PushFixture {
  private static final Message LARGE = message(Body.of(new byte[15 << 20], Body.BINARY), Map.of());

  @Test
  void pushesShareAConnectionUntilTheTargetCloses() throws IOException {
    RawReceiver receiver = answering(reply(200, "", "thanks"));
    Target target = open(receiver);

    for (int i = 0; i < 20; i++) {
      assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);
    }
    target.close();

    assertThat(receiver.accepted).hasValue(1);
    await().atMost(PATIENCE).until(receiver.open::isEmpty);
  }

  @Test
  void oneOwnersSubscriptionsShareIdleConnectionsAndOtherOwnersGetTheirOwn() throws IOException {
    RawReceiver receiver = answering(OK);
    Target first = pusher.open(ownedBy(1, receiver));
    Target second = closing(pusher.open(ownedBy(1, receiver)));

    assertThat(push(first, MESSAGE)).isEqualTo(DELIVERED);
    first.close();
    assertThat(push(second, MESSAGE)).isEqualTo(DELIVERED);
    assertThat(receiver.accepted).hasValue(1);

    assertThat(push(closing(pusher.open(ownedBy(2, receiver))), MESSAGE)).isEqualTo(DELIVERED);
    assertThat(receiver.accepted).hasValue(2);
  }

  @Test
  void aKeptConnectionThatTheReceiverClosesCostsNoAttempt() throws IOException {
    RawReceiver receiver =
        receiver(
            request -> {
              request.readBody();
              request.write(OK);
              request.in().read();
              request.socket().close();
            });
    Target target = open(receiver);

    for (int i = 0; i < 5; i++) {
      assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);
    }
    assertThat(receiver.accepted).hasValue(5);
  }

  @Test
  void strayBytesAreNotTakenForTheNextReply() throws IOException {
    AtomicInteger requests = new AtomicInteger();
    RawReceiver receiver =
        receiver(
            request -> {
              request.readBody();
              request.write(
                  requests.incrementAndGet() == 1
                      ? OK + "HTTP/1.1 200 OK\r\n"
                      : reply(500, "", ""));
            });
    Target target = open(receiver);

    assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);
    assertThat(push(target, MESSAGE)).isInstanceOf(Outcome.Failed.class);
  }

  @Test
  void theLargestBodyArrivesWhole() throws IOException {
    RawReceiver receiver =
        receiver(request -> request.write(reply(500, "", "" + request.readBody().length)));

    assertThat(((Outcome.Failed) push(open(receiver), LARGE)).response()).isEqualTo("15728640");
  }

  @Test
  void aNewConnectionThatClosesUnansweredIsAFailure() throws IOException {
    RawReceiver receiver = receiver(request -> request.socket().close());

    assertThat(push(open(receiver), MESSAGE))
        .isEqualTo(down("the connection closed without a reply"));
    assertThat(receiver.accepted).hasValue(1);
  }

  @Test
  void aClosedPortAndAnotherProtocolAreDown() throws IOException {
    Socket notListening = closing(new Socket());
    notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

    assertThat(push(open(http("http://127.0.0.1:" + notListening.getLocalPort(), NEVER)), MESSAGE))
        .isEqualTo(down("connection refused"));
    assertThat(push(open(answering("220 mail ready\r\n")), MESSAGE))
        .isEqualTo(down("the reply is not HTTP"));
  }

  @Test
  void theTimeoutEndsAStatusLineThatTrickles() throws IOException {
    RawReceiver receiver =
        receiver(
            request -> {
              request.write("HTTP/1.1 200 ");
              while (true) {
                request.write("O");
                Thread.sleep(50);
              }
            });

    Outcome outcome = push(open(http(receiver.url(), Duration.ofMillis(500))), MESSAGE);

    assertThat(((Outcome.Failed) outcome).error()).startsWith("timeout").endsWith("within 500ms");
    await().atMost(PATIENCE).until(receiver.open::isEmpty);
  }

  @Test
  void theTimeoutEndsARequestThatIsNeverRead() throws IOException {
    RawReceiver receiver = receiver(request -> Thread.sleep(NEVER.toMillis()));

    Outcome outcome = push(open(http(receiver.url(), Duration.ofMillis(500))), LARGE);

    assertThat(((Outcome.Failed) outcome).kind()).isEqualTo(Outcome.Kind.DOWN);
  }

  @Test
  void aReplyBeforeTheRequestIsReadCounts() throws IOException {
    RawReceiver receiver =
        receiver(
            request -> {
              request.write(reply(413, "", "too large"));
              Thread.sleep(NEVER.toMillis());
            });
    Target target = open(receiver);

    assertThat(((Outcome.Failed) push(target, LARGE)).status()).isEqualTo(413);
    assertThat(((Outcome.Failed) push(target, MESSAGE)).status()).isEqualTo(413);
  }

  @Test
  void aStuckSubscriptionHoldsUpNoOtherOnTheSameHost() throws IOException {
    CountDownLatch release = new CountDownLatch(1);
    RawReceiver receiver =
        receiver(
            request -> {
              request.readBody();
              if (request.line().contains("stuck")) {
                release.await();
              }
              request.write(OK);
            });
    Target stuck = open(http(receiver.url() + "/stuck", NEVER));
    List<CompletionStage<Outcome>> waiting =
        Stream.generate(() -> send(stuck, MESSAGE)).limit(64).toList();
    await().atMost(PATIENCE).until(() -> receiver.accepted.get() == 64);

    assertThat(push(open(receiver), MESSAGE)).isEqualTo(DELIVERED);

    stuck.close();
    release.countDown();
    assertThat(waiting).map(PushFixture::outcome).containsOnly(DELIVERED);
  }

  @Test
  void aNameIsCheckedOnTheAddressThatItResolvesTo() throws IOException {
    RawReceiver receiver = answering(OK);
    TargetSettings.Http byName = http("http://localhost:" + receiver.port(), NEVER);

    Outcome refused = push(closing(pusher.open(endpoint(byName, false))), MESSAGE);

    assertThat(((Outcome.Failed) refused).error()).contains("localhost resolves to a private");
    assertThat(receiver.accepted).hasValue(0);
    assertThat(push(open(byName), MESSAGE)).isEqualTo(DELIVERED);
  }

  @Test
  void aSavedLiteralIsCheckedAgain() throws IOException {
    RawReceiver receiver = answering(OK);
    Target target = closing(pusher.open(endpoint(http(receiver.url(), NEVER), false)));

    assertThat(((Outcome.Failed) push(target, MESSAGE)).error()).contains("privateTargets");
    assertThat(receiver.accepted).hasValue(0);
  }

  private static Outcome down(String error) {
    return new Outcome.Failed(Outcome.Kind.DOWN, error);
  }

  private static Endpoint ownedBy(long ownerId, RawReceiver receiver) {
    return new Endpoint(
        "store",
        "credit",
        http(receiver.url(), NEVER),
        ownerId,
        true,
        false,
        () -> List.of(SECRET));
  }
}
