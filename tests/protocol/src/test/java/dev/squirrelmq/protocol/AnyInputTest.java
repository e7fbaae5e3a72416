package dev.squirrelmq.protocol;

import static dev.squirrelmq.protocol.Checks.assertProblem;
import static dev.squirrelmq.testbed.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Receiver;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Seeded near misses of valid requests, on every route that the node lists. */
class AnyInputTest extends OnANode {
  private static final Receiver RECEIVER = Receiver.start();
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "0",
          "-1",
          "1",
          "1000",
          "9223372036854775807",
          "9223372036854775808",
          "a",
          "a.b",
          "#",
          "*.#",
          "a..b",
          "\0",
          "a\0b",
          "\r\n",
          "中😀",
          "%",
          "_",
          "'; --",
          "\\",
          "x".repeat(300),
          "key:",
          "key:k",
          "key:\t",
          "admin",
          "0s",
          "1ms",
          "3653d",
          "P99999999999D",
          "PT0.000000001S",
          "99999999999999999999d",
          "true",
          "dead",
          "pending",
          "delivered",
          "scheduled",
          "amqp",
          "pull",
          "0000-01-01T00:00:00+18:00",
          "9999-12-31T23:59:59.999999999Z",
          "1969-12-31T23:59:60Z",
          "http://",
          "http://127.0.0.1:99999/",
          "http://[",
          "lb://x/y");
  private static final List<String> VALUES =
      List.of(
          "null",
          "true",
          "0",
          "-1",
          "0.001",
          "1e9",
          "2147483647",
          "9223372036854775807",
          "1e300",
          "[]",
          "{}",
          "[null]",
          "['\\u0000']",
          "['1', '1']",
          "{a: null}",
          "{Host: 'x', 'Content-Length': '1'}",
          "{a: '\\r\\n'}",
          "[[]]");
  private static final String SUBSCRIPTION =
      """
      {topics: ['#'], target: {type: 'pull'}, concurrency: 1, ratePerSecond: 1000, ttl: '1h', maxBacklog: 50,
       retry: {maxAttempts: 2, initialDelay: '0s', multiplier: 1, maxDelay: '1s'}, deadLetterTopic: 'dead',
       filter: {tenant: null, headers: {}}, onDead: 'skip', expiresAfterIdle: null, owner: null, description: ''}
      """;
  private static final String ENVELOPE =
      """
      {topic: 'a', data: 1, contentType: 'a/b', idempotencyKey: null, delay: null, deliverAt: null, ttl: '1h',
       orderKey: 'o', tenant: 't', headers: {h: 'v'}, mandatory: false, traceparent: null}
      """;
  private static final String SELECTION =
      "from: '2020-01-01T00:00:00Z', to: null, topic: '#', error: null, dryRun: false";

  private final List<Operation> operations = Operation.all(api.get("/openapi.json").ok());

  @Property(seed = "7", tries = 1200)
  void noInputGivesA500(@ForAll Random random) {
    Operation operation = pick(random, operations);
    String path =
        operation.pathTo(random.nextInt(6) == 0 ? encode(pick(random, TEXTS)) : subject(operation));
    if (!operation.parameters("query").isEmpty() && random.nextBoolean()) {
      path += "?" + pick(random, operation.parameters("query")) + "=" + encode(pick(random, TEXTS));
    }
    Api caller = api;
    if (!operation.parameters("header").isEmpty() && random.nextInt(4) == 0) {
      caller =
          api.header(pick(random, operation.parameters("header")), encode(pick(random, TEXTS)));
    }
    if (operation.id().equals("publishCloudEvents")) {
      caller = caller.header("Content-Type", "application/cloudevents+json");
    }
    JsonNode body = spoil(random, json(validBody(operation)));

    Api.Reply reply =
        caller.send(operation.method(), path, operation.method().equals("GET") ? "" : body);
    assertThat(reply.status()).as("%s for %s", reply, body).isLessThan(500);
    if (reply.status() >= 400) {
      assertProblem(reply, reply.status());
    }
  }

  @Property(seed = "8", tries = 150)
  void aBatchIsStoredWholeOrNotAtAll(
      @ForAll Random random, @ForAll @IntRange(min = 2, max = 6) int size) {
    String mark = "batch" + UUID.randomUUID();
    ArrayNode batch = (ArrayNode) json("[]");
    IntStream.range(0, size).forEach(unused -> batch.add(json("{topic: '%s', data: 1}", mark)));
    batch.insert(random.nextInt(size + 1), spoil(random, json(ENVELOPE)));

    Api.Reply reply = api.post("/v1/messages", batch);
    assertThat(reply.status()).as(reply.toString()).isLessThan(500);
    assertThat(api.get("/v1/messages?topic=" + mark).ok().get("items"))
        .hasSize(reply.status() == 202 ? size : 0);
  }

  /** Makes sure that what the path names exists, and names it. */
  private String subject(Operation operation) {
    if (operation.path().startsWith("/v1/messages/")) {
      return api.post("/v1/messages", json("{topic: 'a', data: 1, delay: '1h'}"))
          .ok()
          .get("id")
          .asText();
    }
    if (operation.path().startsWith("/v1/subscriptions/")) {
      api.put("/v1/subscriptions/any", json(SUBSCRIPTION)).ok();
      api.post("/v1/subscriptions/any/resume").ok();
      api.post(RAW, "{}").ok();
    } else if (operation.path().startsWith("/v1/sources/")) {
      api.put("/v1/sources/any", json("{type: 'webhook', topic: 'a'}")).ok();
    } else if (operation.path().startsWith("/v1/keys/")
        || operation.path().startsWith("/v1/apps/")) {
      api.put(operation.pathTo("any").replaceFirst("any/.*", "any"), "").ok();
    }
    return "any";
  }

  private String validBody(Operation operation) {
    return switch (operation.id()) {
      case "putSubscription", "patchSubscription" -> SUBSCRIPTION;
      case "declare", "compareSubscription" ->
          "{topics: ['none'], target: {type: 'http', url: '"
              + RECEIVER.url()
              + "', headers: {}, timeout: '1s',"
              + " format: 'raw', successWhen: {pointer: '/a', oneOf: [0]}}}";
      case "publish", "sendTest" -> ENVELOPE;
      case "publishCloudEvents" ->
          "{specversion: '1.0', id: '1', source: '/s', type: 'a', time: null, datacontenttype: null, data: 1}";
      case "putApp", "patchApp" ->
          "{ratePerSecond: 1, maxPending: 1, maxSubscriptions: 1, retention: '1d'}";
      case "putKey", "patchKey" ->
          "{role: 'client', publish: ['a'], subscribe: ['a'], tenants: ['t'], ratePerSecond: 1, privateTargets: false, keepFor: '1d'}";
      case "putSource", "patchSource", "compareSource" ->
          "{type: 'webhook', topic: 'a', topicFrom: 'topic', idempotencyKeyFrom: null, tenant: 't', headers: {h: 'v'},"
              + " ratePerSecond: 1, reply: {status: 200, contentType: 'a/b', body: 'ok'},"
              + " verify: {scheme: 'hmac', secret: 's', header: 'h', algorithm: 'sha1', encoding: 'hex', prefix: ''}}";
      case "rotateKey", "rotateSource", "rotateSecret" -> "{grace: '1s'}";
      case "reschedule" -> "{delay: null, deliverAt: '2031-01-01T00:00:00Z'}";
      case "pull" -> "{max: 1, lease: '1s'}";
      case "ack", "skip", "release" -> "{receipts: " + receipts() + "}";
      case "nack" -> "{receipts: " + receipts() + ", delay: '1s', error: 'e'}";
      case "reject" -> "{receipts: " + receipts() + ", error: 'e'}";
      case "extend" -> "{receipts: " + receipts() + ", lease: '1s'}";
      case "redrive" -> "{ids: ['1']}";
      case "retryNow" -> "{" + SELECTION + "}";
      case "discard" -> "{" + SELECTION + ", state: 'pending'}";
      case "replay" -> "{" + SELECTION + ", again: true}";
      default -> "{}";
    };
  }

  private String receipts() {
    return api.post("/v1/subscriptions/any/pull").json().findValues("receipt").toString();
  }

  /** Replaces one value, at any depth. */
  private static JsonNode spoil(Random random, JsonNode value) {
    if (value instanceof ObjectNode object && !object.isEmpty() && random.nextInt(20) > 0) {
      Map.Entry<String, JsonNode> field = pick(random, List.copyOf(object.properties()));
      return object.set(field.getKey(), spoil(random, field.getValue()));
    }
    if (value instanceof ArrayNode array && !array.isEmpty() && random.nextInt(4) > 0) {
      return array.add(spoil(random, array.get(0)));
    }
    boolean text = (value.isTextual() || value.isNull()) && random.nextInt(5) > 0;
    return text
        ? ((ArrayNode) json("[]")).textNode(pick(random, TEXTS))
        : json(pick(random, VALUES));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
