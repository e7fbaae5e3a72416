package dev.squirrelmq.protocol;

import static dev.squirrelmq.protocol.Checks.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** More than a node can take, in a 192 MiB heap: it refuses, stays up and recovers by itself. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OverloadTest extends OnANode {
  private static final String PULL_PATH = "/v1/subscriptions/all/pull";
  private static NodeProcess node;
  private static RawConnection stalledInHeaders;
  private static RawConnection stalledInBody;

  private final List<RawConnection> open = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    // Begun first and checked last, so that their half minute passes while the other tests run.
    stalledInHeaders = new RawConnection(onSqlite()).send("GET /healthz HTTP/1.1\r\nHo");
    stalledInBody =
        new RawConnection(onSqlite())
            .send(RawConnection.head("POST " + RAW, "default", "Content-Length: 9") + "x");

    node =
        NodeProcess.builder()
            .heap("192m")
            .jvmOptions("-XX:+ExitOnOutOfMemoryError")
            .fullSpeed()
            .setting("squirrel.max-body-size", "15MiB")
            .start();
  }

  @AfterAll
  static void stop() throws IOException {
    stalledInHeaders.close();
    stalledInBody.close();
    node.close();
  }

  @Override
  NodeProcess node() {
    return node;
  }

  @AfterEach
  void recovers() throws IOException {
    closeAll();
    assertThat(node.log()).doesNotContain("OutOfMemory", "OutOfDirectMemory", "ERROR");
    byte[] large = random(15 * MIB);
    Wait.until(() -> api.post(RAW, large).status(), status -> status == 202);
  }

  @Test
  void hundredsOfTheLargestBatchesAtOnceAreStoredOrRefused() throws Exception {
    String envelope = "{\"topic\":\"a\",\"body\":\"\\n" + "x".repeat(MIB - 40) + "\"}";
    byte[] batch = Collections.nCopies(16, envelope).toString().getBytes(UTF_8);
    List<String> apps = List.of(api.appName(), node.newApp().appName(), node.newApp().appName());

    List<Integer> statuses =
        atOnce(
            200,
            n ->
                publish(
                    RawConnection.head(
                        "POST /v1/messages", apps.get(n % 3), "Content-Length: " + batch.length),
                    batch));

    assertThat(statuses).contains(202).isSubsetOf(202, 429, 503);
    long stored = apps.stream().mapToLong(app -> countMessages(api.app(app))).sum();
    assertThat(stored).isEqualTo(16L * Collections.frequency(statuses, 202));
  }

  @Test
  void manySmallRequestsThatInflateToTheLargestSizeAreStoredOrRefused() throws Exception {
    byte[] compressed = gzip(new byte[15 * MIB]);
    String head =
        head("POST " + RAW, "Content-Encoding: gzip", "Content-Length: " + compressed.length);

    assertThat(atOnce(30, n -> publish(head, compressed))).contains(202).isSubsetOf(202, 429, 503);
  }

  @Test
  void aCallerWhoseUploadsHangHoldsOnlyItsOwnShare() throws IOException {
    String large = head("POST " + RAW, "Expect: 100-continue", "Content-Length: " + 15 * MIB);
    assertThat(connect().send(large).read().status()).isEqualTo(100);

    RawConnection.Answer refusal = connect().send(large).read();
    assertProblem(refusal, 429);
    assertThat(refusal.headers()).containsKey("retry-after");
    api.post(RAW, "small").expect(202);
    node.newApp().post(RAW, random(15 * MIB)).expect(202);
  }

  @Test
  void aKeyHasOneShareWhetherOrNotItNamesItsApp() throws IOException {
    String token = api.put("/v1/keys/shop", "{\"publish\":[\"#\"]}").ok().get("token").asText();
    String named =
        head("POST " + RAW, "Expect: 100-continue", "Content-Length: " + 15 * MIB)
            .replace(NodeProcess.ADMIN_TOKEN, token);

    assertThat(connect().send(named).read().status()).isEqualTo(100);
    assertProblem(connect().send(named.replaceFirst("Squirrel-App: .*\r\n", "")).read(), 429);
  }

  @Test
  void slowReadersOfABacklogOfTheLargestBodiesLoseNothing() throws IOException {
    subscribe();
    byte[] sixTimesAsLongInJson = new byte[15 * MIB];
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < 14; i++) {
      ids.add(api.post(RAW, sixTimesAsLongInJson).ok().get("id").asText());
    }
    String pull = "{\"max\":10,\"lease\":\"12h\"}";
    for (String id : ids) {
      connect().send(head("POST " + PULL_PATH, "Content-Length: " + pull.length()) + pull);
      connect().send(head("GET /v1/messages/" + id + "/body"));
    }
    for (RawConnection reader : open) {
      assertThat(reader.readHead().status()).isIn(200, 429, 503);
    }
    assertOthersAreServed();
    closeAll();

    // What was never received goes back at once, rather than when its lease ends.
    Wait.until(
        () -> api.get("/v1/subscriptions/all/deliveries").ok().get("items"),
        deliveries ->
            deliveries.size() == ids.size()
                && deliveries.valueStream().allMatch(OverloadTest::isReadyAndUntried));
  }

  @Test
  void listsOfMessagesWithTheLargestHeadersComeInShortPages() throws Exception {
    Map<String, Object> envelope =
        Map.of("topic", "a", "data", 1, "headers", Map.of("h", "\1".repeat(16_000)));
    IntStream.range(0, 3)
        .forEach(
            unused -> api.post("/v1/messages", Collections.nCopies(100, envelope)).expect(202));

    assertThat(atOnce(12, n -> () -> api.get("/v1/messages?limit=1000").status()))
        .isSubsetOf(200, 429, 503);
    assertThat(countMessages(api)).isEqualTo(300);
  }

  @Test
  void thousandsOfIdleAndSlowConnectionsLeaveRoomForOthers() throws IOException {
    String manyHeaders = "GET /healthz HTTP/1.1\r\n" + "a:b\r\n".repeat(3000);
    String longHeader = "GET /healthz HTTP/1.1\r\na: " + "b".repeat(60_000) + "\r\n\r\n";
    for (int i = 0; i < 1000; i++) {
      connect();
      connect().send("POST " + RAW + " HTTP/1.1\r\nHo");
      connect().send(manyHeaders);
      connect().send(longHeader);
      connect().send(head("POST " + RAW, "Content-Length: 60000") + "x");
    }
    assertOthersAreServed();
  }

  @Test
  void aClientThatNeverReadsItsRepliesPilesNothingUp() throws IOException {
    byte[] requests = "GET /openapi.json HTTP/1.1\r\n\r\n".repeat(1000).getBytes(UTF_8);
    for (int i = 0; i < 10; i++) {
      connect().send(requests);
    }
    assertOthersAreServed();
    for (int i = 0; i < 1000; i++) {
      assertThat(open.get(0).read().status()).isEqualTo(200);
    }
  }

  @Test
  void thousandsOfPublishersAtOnceAreStoredOrRefused() throws IOException {
    String request = head("POST " + RAW, "Content-Length: 30000") + "x".repeat(30_000);
    for (int i = 0; i < 2000; i++) {
      connect().send(request.substring(0, request.length() - 1));
    }
    for (RawConnection publisher : open) {
      publisher.send("x");
    }
    assertOthersAreServed();
    List<Integer> statuses = new ArrayList<>();
    for (RawConnection publisher : open) {
      statuses.add(publisher.read().status());
    }

    assertThat(statuses).contains(202).isSubsetOf(202, 429, 503);
    assertThat(countMessages(api)).isEqualTo(Collections.frequency(statuses, 202));
  }

  @Test
  void pastTheLimitOnConnectionsTheLongestIdleOneMakesRoom() throws IOException {
    try (NodeProcess small = NodeProcess.builder().heap("48m").start()) {
      for (int i = 0; i < 3500; i++) {
        open.add(new RawConnection(small));
      }
      small.newApp().post(RAW, "{}").expect(202);
      assertThat(open.get(0).isHungUp()).isTrue();
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aClientThatStallsIsHungUpOn() throws IOException {
    assertThat(stalledInHeaders.isHungUp()).isTrue();
    assertProblem(stalledInBody.read(), 408);
    assertThat(stalledInBody.isHungUp()).isTrue();
  }

  /** Runs the calls together, and checks meanwhile that health checks are answered. */
  private static List<Integer> atOnce(int count, Function<Integer, Callable<Integer>> call)
      throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      List<Future<Integer>> calls =
          IntStream.range(0, count).mapToObj(n -> threads.submit(call.apply(n))).toList();
      List<Integer> statuses = new ArrayList<>();
      for (Future<Integer> each : calls) {
        node.admin().get("/healthz").expect(200);
        statuses.add(each.get());
      }
      return statuses;
    } finally {
      threads.shutdownNow();
    }
  }

  private static Callable<Integer> publish(String head, byte[] body) {
    return () -> {
      try (RawConnection connection = new RawConnection(node)) {
        return connection.send(head).send(body).read().status();
      }
    };
  }

  private static void assertOthersAreServed() throws IOException {
    assertThat(RawConnection.ask(node, "GET /readyz HTTP/1.1\r\n\r\n").status()).isEqualTo(200);
    node.newApp().post(RAW, "{}").expect(202);
  }

  private static boolean isReadyAndUntried(JsonNode delivery) {
    JsonNode next = delivery.get("nextAttemptAt");
    return delivery.get("attemptCount").intValue() == 0
        && (next.isNull() || Instant.parse(next.asText()).isBefore(Instant.now()));
  }

  private static long countMessages(Api app) {
    long count = 0;
    for (String cursor = ""; cursor != null; ) {
      String path = "/v1/messages?limit=1000&cursor=" + cursor;
      JsonNode page = Wait.until(() -> app.get(path), reply -> reply.status() != 429).ok();
      count += page.get("items").size();
      cursor = page.get("next").textValue();
    }
    return count;
  }

  private RawConnection connect() throws IOException {
    RawConnection connection = new RawConnection(node);
    open.add(connection);
    return connection;
  }

  private void closeAll() throws IOException {
    for (RawConnection connection : open) {
      connection.close();
    }
    open.clear();
  }
}
