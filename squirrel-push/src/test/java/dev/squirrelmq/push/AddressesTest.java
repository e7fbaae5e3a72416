package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Names are looked up by the test itself, and mean only loopback addresses. */
class AddressesTest extends PushFixture {
  private static final RawReceiver.Script ACCEPT =
      request -> {
        request.readBody();
        request.write(OK);
      };

  @Test
  void aReceiverOnIpv6AloneIsReachedThoughItsNameHasAnIpv4AddressToo() throws IOException {
    Socket notListening = closing(new Socket());
    notListening.bind(new InetSocketAddress(address("127.0.0.1"), 0));
    int port = notListening.getLocalPort();
    RawReceiver receiver = listen("::1", port);
    HttpPusher both =
        pusher(NEVER, host -> new InetAddress[] {address("127.0.0.1"), address("::1")});

    assertThat(push(open(both, "both.test:" + port), MESSAGE)).isEqualTo(DELIVERED);
    assertThat(push(open(both, "[::1]:" + port), MESSAGE)).isEqualTo(DELIVERED);
    assertThat(receiver.accepted).hasValue(2);
  }

  @Test
  void aBusyConnectionFollowsAChangeInDns() throws IOException {
    RawReceiver before = listen("127.0.0.1", 0);
    RawReceiver after = listen("::1", before.port());
    var answer = new AtomicReference<>("127.0.0.1");
    HttpPusher following =
        pusher(Duration.ofMillis(300), host -> new InetAddress[] {address(answer.get())});
    Target target = open(following, "moving.test:" + before.port());
    assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);

    answer.set("::1");

    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);
              return after.accepted.get() > 0 && before.open.isEmpty();
            });
  }

  @Test
  void anIdleConnectionIsNotLentToATargetWithFewerRights() throws IOException {
    RawReceiver receiver = listen("127.0.0.1", 0);
    HttpPusher guarded = pusher(NEVER, host -> new InetAddress[] {address("127.0.0.1")});
    var target = http("http://inside.test:" + receiver.port(), NEVER);
    assertThat(push(closing(guarded.open(endpoint(target, true))), MESSAGE)).isEqualTo(DELIVERED);

    Outcome withoutRights = push(closing(guarded.open(endpoint(target, false))), MESSAGE);

    assertThat(((Outcome.Failed) withoutRights).error()).contains("resolves to a private");
  }

  @Test
  void aNameThatIsSlowToLookUpHoldsUpNoOther() throws IOException {
    RawReceiver receiver = listen("127.0.0.1", 0);
    var released = new CompletableFuture<Boolean>();
    HttpPusher slowly =
        pusher(
            NEVER,
            host -> {
              if (host.equals("slow.test") && released.join()) {
                throw new UnknownHostException();
              }
              return new InetAddress[] {address("127.0.0.1")};
            });
    Target slow = open(slowly, "slow.test:" + receiver.port());
    var waiting = IntStream.range(0, 50).mapToObj(i -> send(slow, MESSAGE)).toList();

    assertThat(push(open(slowly, "quick.test:" + receiver.port()), MESSAGE)).isEqualTo(DELIVERED);

    released.complete(true);
    assertThat(waiting)
        .map(PushFixture::outcome)
        .containsOnly(new Outcome.Failed(Outcome.Kind.DOWN, "unknown host slow.test"));
  }

  private static InetAddress address(String literal) throws UnknownHostException {
    return InetAddress.getAllByName(literal)[0];
  }

  private static HttpPusher pusher(Duration lifetime, HostResolver.Lookup lookup) {
    return new HttpPusher(vertx, null, new HttpPusher.Tuning(1000, NEVER, lifetime, lookup));
  }

  private RawReceiver listen(String literal, int port) throws IOException {
    return closing(new RawReceiver(new ServerSocket(port, 50, address(literal)), ACCEPT));
  }

  private Target open(HttpPusher from, String authority) {
    return closing(from.open(endpoint(http("http://" + authority, NEVER), true)));
  }
}
