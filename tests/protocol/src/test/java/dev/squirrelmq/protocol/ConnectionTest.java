package dev.squirrelmq.protocol;

import static dev.squirrelmq.protocol.Checks.assertProblem;
import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTP/1.1 itself, spoken by hand. */
class ConnectionTest extends OnANode {
  private static final String HEALTH = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nonsense\r\n\r\n",
        HEALTH + "no colon\r\n\r\n",
        HEALTH + "Content-Length: -1\r\n\r\n",
        HEALTH + "Content-Length: 99999999999999999999\r\n\r\n",
        HEALTH + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n",
        HEALTH + "Name: a\0b\r\n\r\n"
      })
  void aMalformedRequestGetsAProblemAndEndsTheConnection(String request) throws IOException {
    try (RawConnection connection = new RawConnection(node())) {
      assertProblem(connection.send(request).read(), 400);
      assertThat(connection.isHungUp()).isTrue();
    }
  }

  @Test
  void theRequestLineAndTheHeadersAreBounded() throws IOException {
    Function<Integer, String> line =
        size -> "GET /healthz?" + "x".repeat(size - 22) + " HTTP/1.1\r\n\r\n";
    assertThat(ask(line.apply(8192)).status()).isEqualTo(200);
    assertProblem(ask(line.apply(8193)), 414, "8192");

    Function<Integer, String> bytes =
        size -> "GET /healthz HTTP/1.1\r\nA: " + "x".repeat(size - 3) + "\r\n\r\n";
    assertThat(ask(bytes.apply(65_536)).status()).isEqualTo(200);
    assertProblem(ask(bytes.apply(65_537)), 431, "65536");

    assertThat(ask(HEALTH + "A: b\r\n".repeat(255) + "\r\n").status()).isEqualTo(200);
    assertProblem(ask(HEALTH + "A: b\r\n".repeat(256) + "\r\n"), 431, "256");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/v1/keys/%",
        "/v1/keys/%zz",
        "/v1/messages/key:%E4",
        "/v1/messages?topic=%4",
        "/v1/messages?%=1"
      })
  void badPercentEncodingIsA400(String path) throws IOException {
    assertProblem(ask(head("GET " + path)), 400);
  }

  @Test
  void unencodedUtf8IsTakenAsItIs() throws IOException {
    String request =
        head("POST /v1/topics/订单/messages", "Squirrel-Tenant: 甲", "Idempotency-Key: 一");
    JsonNode trace = trace(json(ask(request).body()));

    assertThat(
            Stream.of("topic", "tenant", "idempotencyKey").map(field -> trace.get(field).asText()))
        .containsExactly("订单", "甲", "一");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Host:\r\n", "Host: squirrel_nodes\r\n", "Host: a b:c\r\n"})
  void theHostHeaderDoesNotMatter(String host) throws IOException {
    assertThat(ask("GET /healthz HTTP/1.1\r\n" + host + "\r\n").status()).isEqualTo(200);
  }

  @Test
  void aPathIsMatchedAsItWasSentButForAFinalSlash() throws IOException {
    assertThat(ask(head("GET /v1/keys/")).status()).isEqualTo(200);
    assertProblem(ask(head("GET /v1/keys/none/")), 404, "none");
    assertProblem(ask(head("GET /v1/apps/../keys")), 404, "there is nothing at");
    assertProblem(ask(head("GET /openapi-json")), 404, "there is nothing at");
    assertProblem(ask(head("OPTIONS *")), 404, "there is nothing at");
  }

  @Test
  void anOptionGivenTwiceIsRefused() throws IOException {
    assertProblem(
        ask(head("POST " + RAW, "Squirrel-Delay: 1h", "squirrel-delay: 0s")), 400, "twice");
  }

  @Test
  void aClientThatAsksFirstSendsItsBodyOnlyIfItIsWanted() throws IOException {
    String expect = "Expect: 100-continue";
    try (RawConnection connection = new RawConnection(node())) {
      assertThat(connection.send(head("POST " + RAW, expect, "Content-Length: 2")).read().status())
          .isEqualTo(100);
      assertThat(connection.send("{}").read().status()).isEqualTo(202);
      assertProblem(
          connection.send(head("POST " + RAW, expect, "Content-Length: 9999999")).read(), 413);
      assertThat(connection.isHungUp()).isTrue();
    }
  }

  @Test
  void aStrangerIsRefusedBeforeItsBodyAndTheConnectionStaysUsable() throws IOException {
    try (RawConnection connection = new RawConnection(node())) {
      connection.send(
          "POST " + RAW + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + MIB + "\r\n\r\n");
      assertProblem(connection.read(), 401);
      assertThat(connection.send(new byte[MIB]).send(HEALTH + "\r\n").read().status())
          .isEqualTo(200);
    }
  }

  @Test
  void aChunkedBodyHasTheSameLimit() throws IOException {
    String start =
        head("POST " + RAW, "Transfer-Encoding: chunked")
            + ("400\r\n" + "x".repeat(1024) + "\r\n").repeat(1024);
    assertThat(bodyOf(json(ask(start + "0\r\n\r\n").body()))).hasSize(MIB);
    assertProblem(ask(start + "1\r\nx\r\n0\r\n\r\n"), 413);
  }

  @Test
  void aBodyThatBreaksOffIsNeverStored() throws IOException {
    try (RawConnection broken = new RawConnection(node())) {
      broken.send(head("POST " + RAW, "Content-Length: 10") + "half");
    }
    assertProblem(
        ask(head("POST " + RAW, "Transfer-Encoding: chunked") + "4\r\nhalf\r\nnonsense\r\n"), 400);

    api.post(RAW, "whole").expect(202);
    assertThat(messages()).hasSize(1);
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrder() throws IOException {
    String publish = head("POST " + RAW, "Content-Length: 1") + "x";
    String three = publish + head("GET /openapi.json") + head("GET /v1/keys/none");
    try (RawConnection connection = new RawConnection(node())) {
      connection.send(three.repeat(40));
      for (int i = 0; i < 120; i++) {
        assertThat(connection.read().status()).isEqualTo(List.of(202, 200, 404).get(i % 3));
      }
    }
  }

  @Test
  void headAnswersLikeGetWithoutABody() throws IOException {
    try (RawConnection connection = new RawConnection(node())) {
      assertThat(connection.send(head("HEAD /openapi.json")).readHead().status()).isEqualTo(200);
      assertThat(connection.send(HEALTH + "\r\n").read().body()).contains("up");
    }
  }

  @Test
  void aLongPollWhoseClientHasGoneTakesNothing() throws IOException {
    subscribe();
    String wait = "{\"wait\":\"60s\",\"lease\":\"12h\"}";
    try (RawConnection gone = new RawConnection(node())) {
      gone.send(head("POST /v1/subscriptions/all/pull", "Content-Length: " + wait.length()) + wait);
      api.get("/v1/subscriptions/all").expect(200);
    }
    api.get("/v1/subscriptions/all").expect(200);
    api.post(RAW, "{}").expect(202);

    assertThat(pullOne().path("attempt").intValue()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/../http/HttpApi.class",
        "/webjars/../../MANIFEST.MF",
        "/webjars/%2e%2e/x.js",
        "/../console/index.html",
        "//index.html"
      })
  void noPathLeadsOutOfTheConsolesFolder(String path) throws IOException {
    assertProblem(ask(head("GET " + path)), 404);
  }

  private RawConnection.Answer ask(String request) throws IOException {
    return RawConnection.ask(node(), request);
  }
}
