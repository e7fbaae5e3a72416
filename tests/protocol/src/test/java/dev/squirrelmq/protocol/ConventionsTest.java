package dev.squirrelmq.protocol;

import static dev.squirrelmq.protocol.Checks.assertProblem;
import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Receiver;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that hold on every route. */
class ConventionsTest extends OnANode {
  private static final String SUBSCRIPTION = "/v1/subscriptions/credit";

  @Test
  void aCallWithoutAValidTokenIsA401() {
    for (String authorization : Arrays.asList(null, "Bearer", "Bearer wrong", "Basic YTpi")) {
      Api.Reply reply = api.header("Authorization", authorization).get("/v1/subscriptions");
      assertProblem(reply, 401);
      assertThat(reply.header("WWW-Authenticate")).isEqualTo("Bearer");
    }
    api.header("Authorization", "bearer  " + node().adminToken()).get("/v1/me").expect(200);
  }

  @Test
  void theAdminActsInTheNamedAppAndAKeyInItsOwn() {
    String token = api.put("/v1/keys/shop", "").expect(201).json().get("token").asText();

    assertThat(node().admin().get("/v1/me").ok().get("app").asText()).isEqualTo("default");
    assertThat(api.token(token).get("/v1/me").ok().get("app").asText()).isEqualTo(api.appName());
    assertProblem(api.app("nowhere").get("/v1/subscriptions"), 404, "nowhere");
    assertProblem(api.header("Squirrel-Ap", "x").delete(SUBSCRIPTION), 400, "Squirrel-Ap");
  }

  @Test
  void anUnknownPathIsA404AndAnUnknownMethodA405() {
    assertProblem(api.get("/v1/queues"), 404, "/v1/queues");
    assertProblem(api.post("/v1/topics/a/b/messages"), 404);
    assertProblem(api.get(SUBSCRIPTION), 404, "credit");

    Api.Reply reply = api.post(SUBSCRIPTION);
    assertProblem(reply, 405, "POST");
    assertThat(reply.header("Allow")).isEqualTo("GET, PUT, PATCH, DELETE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"application/x-www-form-urlencoded", "text/plain", "multipart/form-data"})
  void jsonIsReadWhateverItsContentType(String type) {
    api.header("Content-Type", type).put(SUBSCRIPTION, PULL).expect(201);
  }

  @Test
  void aFileAsPeopleSaveItWorks() {
    String saved =
        "\uFEFF{\r\n\t\"topics\": [\"订单.#\"],\r\n\"target\": {\"type\": \"PULL\"}, \"onDead\": \"Skip\"}\r\n";
    JsonNode made = api.put(SUBSCRIPTION, saved).expect(201).json();

    assertThat(made.at("/topics/0").asText()).isEqualTo("订单.#");
    assertThat(made.get("onDead").asText()).isEqualTo("skip");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {concurency: 1}           | concurency
          {retry: {tries: 1}}       | retry.tries
          {ttl: 30}                 | ttl
          {ttl: '30'}               | "30"
          {concurrency: '4'}        | concurrency
          {concurrency: 0}          | concurrency
          {onDead: 'drop'}          | block, skip
          {topics: ['a..b']}        | topics[0]
          {topics: ['a*']}          | whole words
          {topics: null}            | topics is required
          """)
  void badSettingsAreRefusedByNameAndChangeNothing(String patch, String named) {
    JsonNode before = api.put(SUBSCRIPTION, PULL).ok();
    ObjectNode whole = ((ObjectNode) json(PULL)).setAll((ObjectNode) json(patch));

    assertProblem(api.put(SUBSCRIPTION, whole), 400, named);
    assertProblem(api.patch(SUBSCRIPTION, json(patch)), 400, named);
    assertThat(api.get(SUBSCRIPTION).ok()).isEqualTo(before);
  }

  @Test
  void anActionWithoutABodyRefusesFields() {
    api.put(SUBSCRIPTION, PULL).expect(201);
    assertProblem(api.post(SUBSCRIPTION + "/pause", json("{for: '1h'}")), 400, "for");
    assertThat(api.post(SUBSCRIPTION + "/pause", "{}").ok().get("paused").booleanValue()).isTrue();
  }

  @Test
  void putCreatesThenReplacesAndDeleteAnswers204() {
    JsonNode made = api.put(SUBSCRIPTION, PULL).expect(201).json();
    assertThat(made.get("retry"))
        .isEqualTo(json("{maxAttempts: 20, initialDelay: '5s', multiplier: 2, maxDelay: '20m'}"));
    assertThat(made.get("ttl").isNull()).isTrue();

    assertThat(api.patch(SUBSCRIPTION, json("{ttl: 'PT90M'}")).ok().get("ttl").asText())
        .isEqualTo("1h30m");
    assertThat(api.put(SUBSCRIPTION, PULL).expect(200).json().get("ttl").isNull()).isTrue();
    assertThat(api.delete(SUBSCRIPTION).expect(204).bytes()).isEmpty();
    assertProblem(api.patch(SUBSCRIPTION, "{}"), 404);
    assertProblem(api.delete(SUBSCRIPTION), 404);
  }

  @Test
  void ifMatchGuardsPutPatchAndDelete() {
    String old = api.put(SUBSCRIPTION, PULL).header("ETag");
    String now =
        api.header("If-Match", old)
            .patch(SUBSCRIPTION, json("{concurrency: 2}"))
            .expect(200)
            .header("ETag");
    assertThat(now)
        .matches("\".+\"")
        .isNotEqualTo(old)
        .isEqualTo(api.get(SUBSCRIPTION).header("ETag"));

    Api outdated = api.header("If-Match", old);
    assertProblem(outdated.put(SUBSCRIPTION, PULL), 412);
    assertProblem(outdated.patch(SUBSCRIPTION, "{}"), 412);
    assertProblem(outdated.delete(SUBSCRIPTION), 412);
    assertProblem(api.header("If-Match", "*").put("/v1/subscriptions/absent", PULL), 412);
    assertProblem(api.header("If-Match", "\"none\"").put("/v1/subscriptions/absent", PULL), 412);
    api.header("If-Match", old + ", W/" + now).delete(SUBSCRIPTION).expect(204);
  }

  @Test
  void ifNoneMatchCreatesAndNeverReplaces() {
    Api creating = api.header("If-None-Match", "*");
    Map.of(SUBSCRIPTION, PULL, "/v1/keys/once", "{}", "/v1/apps/made-once", "{}")
        .forEach(
            (path, settings) -> {
              creating.put(path, settings).expect(201);
              assertProblem(creating.put(path, settings), 412, "in use");
              api.delete(path).expect(204);
            });
    assertProblem(api.header("If-None-Match", "\"1\"").put(SUBSCRIPTION, PULL), 400, "must be *");
  }

  @Test
  void patchesThatRaceAllTakeEffect() {
    api.put(SUBSCRIPTION, PULL).expect(201);
    List<CompletableFuture<Api.Reply>> patches =
        IntStream.range(0, 12)
            .mapToObj(
                n ->
                    api.sendAsync(
                        "PATCH", SUBSCRIPTION, json("{filter: {headers: {h%d: 'x'}}}", n)))
            .toList();
    patches.forEach(patch -> patch.join().expect(200));

    assertThat(api.get(SUBSCRIPTION).ok().at("/filter/headers")).hasSize(12);
  }

  @Test
  void whatGetReturnsCanBePutBackAndKeepsItsSecrets() {
    try (Receiver receiver = Receiver.start()) {
      api.put(
              SUBSCRIPTION,
              json(
                  "{topics: ['#'], target: {type: 'http', url: '%s', headers: {Authorization: 'hidden'}}}",
                  receiver.url()))
          .expect(201);
      api.put("/v1/keys/shop", json("{publish: ['a.#'], ratePerSecond: 0.5}")).expect(201);
      for (String path : List.of(SUBSCRIPTION, "/v1/keys/shop", "/v1/apps/" + api.appName())) {
        ObjectNode read = (ObjectNode) api.get(path).ok();
        ObjectNode again = (ObjectNode) api.put(path, read).expect(200).json();
        assertThat(read.toString()).doesNotContain("hidden", "token");
        assertThat(again.<JsonNode>without("version")).isEqualTo(read.without("version"));
      }
      api.patch(SUBSCRIPTION, json("{target: {timeout: '20s'}}")).expect(200);

      api.post(RAW, "{}").expect(202);
      assertThat(receiver.await(1).get(0).header("Authorization")).isEqualTo("hidden");
    }
  }

  @Test
  void aListComesInPagesOfAHundredByDefault() {
    List<JsonNode> batch = Collections.nCopies(150, json("{topic: 'a', data: 1}"));
    List<String> ids = api.post("/v1/messages", batch).ok().findValuesAsText("id");

    JsonNode first = api.get("/v1/messages").ok();
    JsonNode second = api.get("/v1/messages?limit=60&cursor=" + first.get("next").asText()).ok();
    assertThat(first.get("items")).hasSize(100);
    assertThat(second.get("next").isNull()).isTrue();
    assertThat(Stream.of(first, second).flatMap(page -> page.findValuesAsText("id").stream()))
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @ParameterizedTest
  @CsvSource({
    "limit=0, limit",
    "limit=ten, limit",
    "limit=1&limit=2, twice",
    "cursor=nonsense, cursor",
    "state=lost, 'routed, scheduled'",
    "from=yesterday, from",
    "from=2030-01-01T00:00:00, offset",
    "tennant=acme, tennant",
    "tenant=%FF, UTF-8",
    "tenant=%00, NUL"
  })
  void aBadQueryIsRefusedByName(String query, String named) {
    assertProblem(api.get("/v1/messages?" + query), 400, named);
  }

  @Test
  void filtersTakeEncodedTextAndAnyOffset() {
    api.post(
            "/v1/messages",
            json("[{topic: 'a.b', tenant: '甲 &+', data: 1}, {topic: 'c', data: 2}]"))
        .expect(202);

    for (String query :
        List.of(
            "topic=a.%23",
            "tenant=%E7%94%B2+%26%2B", "topic=*.b&state=UNROUTED&from=2001-01-01T00:00:00+08:00")) {
      assertThat(api.get("/v1/messages?" + query).ok().findValuesAsText("topic"))
          .containsExactly("a.b");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-a", "a%20b", "%E4%B8%AD", "a%2Fb", "a%0Ab", "a:b"})
  void aBadNameIsRefused(String name) {
    assertProblem(api.put("/v1/subscriptions/" + name, PULL), 400);
    assertProblem(api.put("/v1/keys/" + name, ""), 400);
    assertProblem(api.put("/v1/apps/" + name, ""), 400);
  }
}
