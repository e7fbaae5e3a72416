package dev.squirrelmq.launch;

import static dev.squirrelmq.testbed.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.HostsFile;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** How a node with 4,096 file descriptors and its own hosts file connects to receivers. */
class PushNetworkTest {
  private static NodeProcess node;

  @BeforeAll
  static void startNode() {
    node = limitedNode();
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void aBatchToHundredsOfSubscriptionsFailsNoAttemptAndLeavesRoomForOthers() throws IOException {
    int subscriptions = 400;
    int messages = 15;
    var released = new CompletableFuture<Response>();
    try (Receiver slow = Receiver.start(push -> released.join());
        Receiver prompt = Receiver.start()) {
      Api busy = node.newApp();
      IntStream.range(0, subscriptions)
          .parallel()
          .forEach(i -> subscribe(busy, "s" + i, slow.url()));
      Api other = node.newApp();
      subscribe(other, "s", prompt.url());

      busy.post("/v1/messages", Collections.nCopies(messages, json("{topic: 't', data: 1}"))).ok();
      slow.await(500);

      assertThat(healthOnANewConnection()).isEqualTo("HTTP/1.1 200");
      other.post("/v1/topics/t/messages", "x").ok();
      assertThat(prompt.await(1)).map(Request::attempt).containsExactly(1);
      assertThat(slow.requests()).as("a quarter of 2,048").hasSizeLessThanOrEqualTo(512);

      released.complete(Response.ok());
      assertDeliveredWithoutFailure(busy, subscriptions * messages);
      assertThat(slow.requests()).hasSize(subscriptions * messages);
    } finally {
      released.complete(Response.ok());
    }
  }

  @Test
  void aPushThatFindsNoFileDescriptorCostsNoAttempt() throws Exception {
    try (NodeProcess starved = limitedNode();
        Receiver first = Receiver.start();
        Receiver second = Receiver.start()) {
      Api app = starved.newApp();
      subscribe(app, "first", first.url());
      app.post("/v1/topics/t/messages", "x").ok();
      assertDeliveredWithoutFailure(app, 1);
      subscribe(app, "second", second.url());

      limitFileDescriptors(starved, 3);
      app.post("/v1/topics/t/messages", "x").ok();
      Wait.until(starved::log, log -> log.contains("no free file descriptor"));
      limitFileDescriptors(starved, 4096);

      assertThat(second.await(1)).map(Request::attempt).containsExactly(1);
      assertDeliveredWithoutFailure(app, 3);
    }
  }

  @Test
  void aReceiverOnIpv6AloneIsReachedThoughItsNameHasAnIpv4AddressToo() throws IOException {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      int port = notListening.getLocalPort();
      HttpServer receiver =
          HttpServer.create(new InetSocketAddress(InetAddress.getAllByName("::1")[0], port), 0);
      receiver.createContext(
          "/",
          exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
          });
      receiver.start();
      try {
        Api app = node.newApp();
        subscribe(app, "s", "http://both.test:" + port + "/hook");

        app.post("/v1/topics/t/messages", "x").ok();

        assertDeliveredWithoutFailure(app, 1);
      } finally {
        receiver.stop(0);
      }
    }
  }

  @Test
  void aHostNameMayHaveAnUnderscore() {
    try (Receiver receiver = Receiver.start()) {
      Api app = node.newApp();
      subscribe(app, "s", "http://shop_credit_1:" + receiver.port() + "/hook");

      app.post("/v1/topics/t/messages", "x").ok();

      assertDeliveredWithoutFailure(app, 1);
      assertThat(receiver.requests().get(0).header("Host"))
          .isEqualTo("shop_credit_1:" + receiver.port());
    }
  }

  private static NodeProcess limitedNode() {
    return NodeProcess.builder()
        .fileDescriptors(4096)
        .jvmOptions(
            HostsFile.withLines("127.0.0.1 localhost shop_credit_1 both.test", "::1 both.test"))
        .start();
  }

  private static void subscribe(Api app, String name, String url) {
    app.put(
            "/v1/subscriptions/" + name,
            json("{topics: ['t'], target: {type: 'http', url: '%s', timeout: '10m'}}", url))
        .ok();
  }

  private static void assertDeliveredWithoutFailure(Api app, int count) {
    var totals =
        Wait.until(
            () -> app.get("/v1/overview").ok(),
            now -> now.get("delivered").asInt() >= count || now.get("failed").asInt() > 0);
    assertThat(totals.get("failed").asInt()).isZero();
  }

  private static String healthOnANewConnection() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), node.port())) {
      socket.setSoTimeout((int) Wait.PATIENCE.toMillis());
      socket.getOutputStream().write("GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(12), UTF_8);
    }
  }

  private static void limitFileDescriptors(NodeProcess target, int count) throws Exception {
    String pid = "--pid=" + target.process().pid();
    assertThat(new ProcessBuilder("prlimit", pid, "--nofile=" + count + ":").start().waitFor())
        .isZero();
  }
}
