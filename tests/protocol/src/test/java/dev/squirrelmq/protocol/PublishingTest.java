package dev.squirrelmq.protocol;

import static dev.squirrelmq.protocol.Checks.assertProblem;
import static dev.squirrelmq.testbed.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.testbed.Api;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both publish routes, and the way back out by pull and by download. */
class PublishingTest extends OnANode {
  @Test
  void theBodyIsKeptByteForByteWithItsType() {
    subscribe();
    byte[] bytes = random(300_000);
    JsonNode published =
        api.header("Content-Type", "image/png").post(RAW, bytes).expect(202).json();

    assertThat(published.get("id").textValue()).matches("\\d+");
    assertThat(published.get("deliverAt").textValue()).endsWith("Z");
    assertThat(((ObjectNode) published.deepCopy()).<JsonNode>without(List.of("id", "deliverAt")))
        .isEqualTo(json("{state: 'routed', subscriptions: 1, duplicate: false}"));
    assertThat(bodyOf(published)).isEqualTo(bytes);
    JsonNode message = pullOne().get("message");
    assertThat(message.has("body")).isFalse();
    assertThat(message.get("contentType").asText()).isEqualTo("image/png");
    assertThat(Base64.getDecoder().decode(message.get("bodyBase64").asText())).isEqualTo(bytes);
  }

  @Test
  void textIsPulledAsTextAndNoBodyIsABodyToo() {
    subscribe();
    for (String text : List.of("", "\uFEFF\0\"中😀\r\n".repeat(40_000))) {
      api.header("Content-Type", null).post(RAW, text).expect(202);
      JsonNode message = pullOne().get("message");
      assertThat(message.get("body").textValue()).isEqualTo(text);
      assertThat(message.get("contentType").asText()).isEqualTo("application/octet-stream");
    }
  }

  @Test
  void optionsInHeadersArePercentEncodedUtf8() {
    JsonNode trace =
        trace(
            api.header("Squirrel-Tenant", "%E7%94%B2+100%25")
                .header("squirrel-order-key", "a b")
                .header("Squirrel-Header-Trace_Id.1", "x%0Ay")
                .header("Squirrel-Deliver-At", "2031-01-01T08:00:00+08:00")
                .header("Idempotency-Key", "\"50% \\\"off\\\"/1\"")
                .post("/v1/topics/%E8%AE%A2%E5%8D%95.a+b/messages", "{}")
                .ok());

    assertThat(
            ((ObjectNode) trace.deepCopy())
                .retain(
                    "topic",
                    "state",
                    "tenant",
                    "orderKey",
                    "headers",
                    "deliverAt",
                    "idempotencyKey"))
        .isEqualTo(
            json(
                """
                {topic: '订单.a+b', state: 'scheduled', tenant: '甲+100%', orderKey: 'a b',
                 headers: {'Trace_Id.1': 'x\\ny'}, deliverAt: '2031-01-01T00:00:00Z',
                 idempotencyKey: '50% "off"/1'}
                """));
    assertThat(api.get("/v1/messages/key:50%25%20%22off%22%2F1").ok()).isEqualTo(trace);
  }

  @ParameterizedTest
  @CsvSource({
    "Squirrel-Dely, 10s, Squirrel-Dely",
    "Squirrel-Delay, 10, Squirrel-Delay",
    "Squirrel-Delay, -5s, Squirrel-Delay",
    "Squirrel-Deliver-At, 2031-01-01T00:00:00, offset",
    "Squirrel-Deliver-At, 9999-01-01T00:00:00Z, deliverAt",
    "Squirrel-Ttl, 0s, ttl",
    "Squirrel-Tenant, 100%, %25",
    "Squirrel-Tenant, %C0%A0, UTF-8",
    "Squirrel-Tenant, a%0Ab, control",
    "Squirrel-Order-Key, '', Squirrel-Order-Key",
    "Squirrel-Mandatory, yes, true or false",
    "Squirrel-Header-a!b, x, a!b",
    "Squirrel-Header-A, %00, NUL",
    "Idempotency-Key, '\"\"', Idempotency-Key"
  })
  void aBadOptionIsRefusedAndNothingIsStored(String header, String value, String named) {
    assertProblem(api.header(header, value).post(RAW, "{}"), 400, named);
    assertThat(messages()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "a..b", "a.", "a.*", "a.%23", "a%20b", "a%2Fb", "a%E3%80%80b", "a%01"})
  void aBadTopicIsRefused(String topic) {
    assertProblem(api.post("/v1/topics/" + topic + "/messages", "{}"), 400, "topic");
  }

  @Test
  void gzipIsInflatedAndOtherEncodingsAreRefused() {
    Api gzipped = api.header("Content-Encoding", "GZIP");
    assertThat(bodyOf(gzipped.post(RAW, gzip(random(999))).ok())).isEqualTo(random(999));
    gzipped.post("/v1/messages", gzip("{\"topic\":\"a\",\"data\":1}".getBytes(UTF_8))).expect(202);

    assertProblem(gzipped.post(RAW, "plain"), 400, "gzip");
    assertProblem(gzipped.post(RAW, Arrays.copyOf(gzip(random(999)), 500)), 400, "gzip");
    assertProblem(api.header("Content-Encoding", "br").post(RAW, "x"), 415, "br");
    assertThat(messages()).hasSize(2);
  }

  @Test
  void jsonUnderCurlsFormTypeIsRefusedWithAdvice() {
    Api curl = api.header("Content-Type", "application/x-www-form-urlencoded");
    assertProblem(curl.post(RAW, "{\"a\":1}"), 415, "Content-Type: application/json");
    assertProblem(curl.post(RAW, "[1]"), 415);
    assertThat(bodyOf(curl.post(RAW, "a=1&b=%zz").ok())).asString(UTF_8).isEqualTo("a=1&b=%zz");
  }

  @Test
  void anArrayIsAnsweredInOrderAndDataIsItsSourceText() {
    String data = "{ \"n\" : 1.10, \"n\": 12345678901234567890, \"s\":\"\\u00e9\" }";
    JsonNode published =
        api.post(
                "/v1/messages",
                """
                [{"data": %s , "topic": "a"}, {"topic": "b", "body": "é\\n"},
                 {"topic": "c", "bodyBase64": "aGk="}, {"topic": "d", "data": null, "contentType": "x/y"}]
                """
                    .formatted(data))
            .expect(202)
            .json();

    assertThat(published)
        .extracting(
            one -> trace(one).get("contentType").asText() + " " + new String(bodyOf(one), UTF_8))
        .containsExactly(
            "application/json " + data,
            "text/plain; charset=utf-8 é\n",
            "application/octet-stream hi",
            "x/y null");
    assertThat(api.post("/v1/messages", "[]").expect(202).text()).isEqualTo("[]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"topic":"a"}                                  | 400 | exactly one of
          {"topic":"a","data":1,"body":"x"}              | 400 | exactly one of
          {"data":1}                                     | 400 | topic
          {"topic":"a","body":1}                         | 400 | body
          {"topic":"a","body":"\\ud800"}                 | 400 | surrogate
          {"topic":"a","bodyBase64":"*"}                 | 400 | bodyBase64
          {"topic":"a","data":1,"dealy":"1s"}            | 400 | dealy
          {"topic":"a","data":1,"headers":{"a":"","A":""}} | 400 | twice
          {"topic":"a","data":1,"mandatory":true}        | 422 | subscription
          null                                           | 400 | object
          """)
  void oneBadEnvelopeRefusesTheArrayByItsIndex(String bad, int status, String named) {
    String good = "{\"topic\":\"a\",\"data\":1},";
    assertProblem(
        api.post("/v1/messages", "[" + good + good + bad + "]"), status, "messages[2]", named);
    assertThat(messages()).isEmpty();
  }

  @Test
  void anArrayOfOneIsRefusedByItsIndexToo() {
    String bad = "{\"topic\":\"a\",\"data\":1,\"mandatory\":true}";

    assertProblem(api.post("/v1/messages", "[" + bad + "]"), 422, "messages[0]", "subscription");
    assertThat(api.post("/v1/messages", bad).expect(422).text()).doesNotContain("messages[");
  }

  @Test
  void envelopesTakeNoOptionHeadersAndAnIdempotencyKeyOnlySingly() {
    String one = "{\"topic\":\"a\",\"data\":1}";
    assertProblem(api.header("Squirrel-Delay", "1h").post("/v1/messages", one), 400, "envelope");

    Api keyed = api.header("Idempotency-Key", "k");
    assertProblem(keyed.post("/v1/messages", "[" + one + "]"), 400, "Idempotency-Key");
    assertProblem(
        keyed.post("/v1/messages", json("{topic: 'a', data: 1, idempotencyKey: 'j'}")),
        400,
        "differs");
    JsonNode first = keyed.post("/v1/messages", one).ok();
    JsonNode repeat =
        api.header("Idempotency-Key", "\"k\"")
            .post("/v1/topics/a/messages", "1")
            .expect(202)
            .json();
    assertThat(repeat.get("id")).isEqualTo(first.get("id"));
    assertThat(repeat.get("duplicate").booleanValue()).isTrue();
    assertProblem(keyed.post("/v1/topics/a/messages", "2"), 422);
  }

  @Test
  void traceContextIsContinuedOnBothRoutes() {
    subscribe();
    String traceId = "0af7651916cd43dd8448eb211c80319c";
    Api traced =
        api.header("traceparent", "00-" + traceId + "-b7ad6b7169203331-01")
            .header("tracestate", "a=1, b=50%");
    traced.post(RAW, "{}").expect(202);
    traced.post("/v1/messages", json("[{topic: 'a', data: 1}]")).expect(202);

    assertThat(List.of(pullOne(), pullOne()))
        .allSatisfy(one -> assertThat(one.at("/message/traceparent").asText()).contains(traceId))
        .extracting(one -> one.at("/message/headers/tracestate").asText())
        .containsOnly("a=1, b=50%");
  }

  @Test
  void headersMayComeInOneList() {
    subscribe();
    api.header("Squirrel-Headers", "order_id=7%2C%E7%A8%8E=x, a.b=").post(RAW, "{}").expect(202);

    assertThat(pullOne().at("/message/headers")).isEqualTo(json("{order_id: '7,税=x', 'a.b': ''}"));
    assertProblem(api.header("Squirrel-Headers", "order_id").post(RAW, "{}"), 400);
    assertProblem(api.header("Squirrel-Headers", "a=1,A=2").post(RAW, "{}"), 400);
  }

  @Test
  void aKeyOrATopicMayBeInTheQueryInPlaceOfThePath() {
    api.header("Idempotency-Key", "a/b").post("/v1/topics/-/messages?name=c", "{}").expect(202);

    assertThat(api.get("/v1/messages/-?ref=key:a/b").ok().get("topic").asText()).isEqualTo("c");
    assertThat(api.get("/v1/messages/key:a%2Fb").ok().get("topic").asText()).isEqualTo("c");
    assertProblem(api.get("/v1/messages/1?ref=key:a/b"), 400);
  }

  @Test
  void anOffsetWithoutAColonIsReadInAHeaderAQueryAndAnEvent() {
    subscribe();
    String instant = "2031-01-31T17:00:00+0800";
    JsonNode later = api.header("Squirrel-Deliver-At", instant).post(RAW, "{}").expect(202).json();
    api.header("Content-Type", "application/cloudevents+json")
        .post(
            "/v1/cloudevents",
            json("{specversion: '1.0', id: '1', source: 's', type: 'a', time: '%s'}", instant))
        .expect(202);

    assertThat(later.get("deliverAt").asText()).isEqualTo("2031-01-31T09:00:00Z");
    assertThat(pullOne().at("/message/headers/ce-time").asText())
        .isEqualTo("2031-01-31T17:00:00+08:00");
    for (String to : List.of(instant, "2031-01-31+17:00:00.5+08", "2031-01-31%2017:00%20+08:00")) {
      assertThat(api.get("/v1/messages?to=" + to).ok().get("items")).hasSize(2);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "text/html, application/octet-stream",
    "image/SVG+XML, application/octet-stream",
    "application/json, application/json"
  })
  void aBodyIsADownloadThatNoBrowserRenders(String type, String sentAs) {
    String id = api.header("Content-Type", type).post(RAW, "<b>").ok().get("id").asText();
    Api.Reply download = api.get("/v1/messages/" + id + "/body").expect(200);

    assertThat(download.header("Content-Type")).isEqualTo(sentAs);
    assertThat(download.header("Squirrel-Content-Type")).isEqualTo(type);
    assertThat(download.header("Content-Disposition")).startsWith("attachment");
    assertThat(download.header("X-Content-Type-Options")).isEqualTo("nosniff");
    assertThat(download.header("Content-Security-Policy")).contains("sandbox");
  }
}
