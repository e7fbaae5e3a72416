package dev.squirrelmq.protocol;

import static dev.squirrelmq.protocol.Checks.assertProblem;
import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.testbed.Api;
import java.io.ByteArrayOutputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each limit can be reached, and one step past it is refused. */
class LimitsTest extends OnANode {
  private static final String BATCH = "/v1/messages";
  private static final String ALL = "/v1/subscriptions/all";

  @Test
  void aBodyHasUpToOneMebibyteHoweverItIsSent() {
    Api gzipped = api.header("Content-Encoding", "gzip");
    assertLimit(MIB, 413, size -> api.post(RAW, random(size)));
    assertLimit(MIB, 413, size -> gzipped.post(RAW, gzip(random(size))));
    assertLimit(MIB, 413, size -> api.post(BATCH, Map.of("topic", "a", "body", "x".repeat(size))));
    assertLimit(
        MIB, 413, size -> api.post(BATCH, Map.of("topic", "a", "bodyBase64", random(size))));
    assertThat(messages()).hasSize(4);
  }

  @Test
  void gzipThatInflatesHugelyIsRefused() {
    ByteArrayOutputStream gigabyte = new ByteArrayOutputStream();
    byte[] member = gzip(new byte[16 * MIB]);
    IntStream.range(0, 64).forEach(unused -> gigabyte.writeBytes(member));

    for (String path : List.of(RAW, BATCH, "/v1/cloudevents", ALL + "/pull")) {
      Api event = api.header("ce-specversion", "1.0").header("Content-Encoding", "gzip");
      assertProblem(event.post(path, gigabyte.toByteArray()), 413, "inflates");
    }
  }

  @Test
  void aBatchHasUpToAThousandMessagesAndSixteenMebibytes() {
    String one = "{\"topic\":\"a\",\"data\":1}";
    assertLimit(1000, 413, count -> api.post(BATCH, Collections.nCopies(count, json(one))));
    assertLimit(16 * MIB, 413, size -> api.post(BATCH, padded(one, size)));
  }

  @Test
  void otherJsonHasUpToTwoMebibytes() {
    assertLimit(2 * MIB, 413, size -> api.put(ALL, padded(PULL, size)));
  }

  @Test
  void jsonNestsUpToAThousandDeep() {
    assertLimit(
        1000,
        400,
        depth ->
            api.post(
                BATCH,
                "{\"topic\":\"a\",\"data\":"
                    + "[".repeat(depth - 1)
                    + "]".repeat(depth - 1)
                    + "}"));
    assertProblem(api.put(ALL, "[".repeat(MIB)), 400, "1000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"topic", "tenant", "orderKey", "idempotencyKey", "contentType"})
  void aLabelHasUpTo255Bytes(String field) {
    assertLimit(
        255,
        400,
        bytes -> {
          ObjectNode envelope = (ObjectNode) json("{topic: 'a', data: 1}");
          return api.post(BATCH, envelope.put(field, "中".repeat(84) + "x".repeat(bytes - 252)));
        });
  }

  @Test
  void aMessageHasUpTo64HeadersAndSixteenKibibytesOfThem() {
    assertLimit(
        64,
        400,
        count -> {
          Api call = api;
          for (int i = 0; i < count; i++) {
            call = call.header("Squirrel-Header-h" + i, "x");
          }
          return call.post(RAW, "{}");
        });
    assertLimit(
        16 * 1024,
        400,
        size -> api.header("Squirrel-Header-h", "%01".repeat(size - 1)).post(RAW, "{}"));
  }

  @Test
  void aDelayIsUpToTenYears() {
    assertLimit(3653, 400, days -> api.header("Squirrel-Delay", days + "d").post(RAW, "{}"));
  }

  @Test
  void aNameHasUpToAHundredCharacters() {
    assertLimit(100, 400, length -> api.put("/v1/subscriptions/" + "n".repeat(length), PULL));
    assertLimit(100, 400, length -> api.put("/v1/keys/" + "n".repeat(length), ""));
    assertLimit(100, 400, length -> api.put("/v1/apps/" + "n".repeat(length), ""));
  }

  @Test
  void settingsHaveTheirBounds() {
    subscribe();
    assertLimit(1000, 400, count -> api.patch(ALL, Map.of("topics", names(count))));
    assertLimit(10_000, 400, most -> api.patch(ALL, Map.of("concurrency", most)));
    assertLimit(4096, 400, bytes -> api.patch(ALL, Map.of("description", "x".repeat(bytes))));
    assertLimit(1000, 400, count -> api.put("/v1/keys/k", Map.of("tenants", names(count))));
  }

  @Test
  void pullsReceiptsSelectionsAndPagesHaveTheirBounds() {
    subscribe();
    assertLimit(1000, 400, most -> api.post(ALL + "/pull", Map.of("max", most)));
    assertLimit(12 * 3600, 400, seconds -> api.post(ALL + "/pull", Map.of("lease", seconds + "s")));
    api.post(RAW, "{}").expect(202);
    assertLimit(60_000, 400, millis -> api.post(ALL + "/pull", Map.of("wait", millis + "ms")));
    assertLimit(1000, 400, count -> api.post(ALL + "/ack", Map.of("receipts", names(count))));
    assertLimit(10_000, 400, count -> api.post(ALL + "/redrive", Map.of("ids", names(count))));
    assertLimit(1000, 400, limit -> api.get("/v1/messages?limit=" + limit));
  }

  @Test
  void aPullHoldsUpToSixteenMebibytesOfBodies() {
    subscribe();
    IntStream.range(0, 17).forEach(unused -> api.post(RAW, "x".repeat(MIB)).expect(202));

    assertThat(api.post(ALL + "/pull", json("{max: 20}")).ok().get("deliveries"))
        .hasSizeBetween(15, 16);
  }

  private static void assertLimit(int most, int status, Function<Integer, Api.Reply> call) {
    call.apply(most).ok();
    assertProblem(call.apply(most + 1), status);
  }

  private static String padded(String json, int size) {
    return json + " ".repeat(size - json.length());
  }

  private static List<String> names(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(Integer::toString).toList();
  }
}
