package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.target;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.Wait;
import java.net.http.HttpHeaders;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PushTest extends Scenario {
  private static boolean verifies(String secret, Request push) {
    try {
      new Webhook(secret).verify(push.text(), HttpHeaders.of(push.headers(), (k, v) -> true));
      return true;
    } catch (WebhookVerificationException | EmptyWebhookSecretException e) {
      return false;
    }
  }

  private Request pushed(String body) {
    String id = app.publish("a", body);
    return receiver.await(push -> push.id().equals(id));
  }

  @Test
  void aPushCarriesTheMessageAndAllThatIsKnownOfIt() {
    app.subscribe("credit", target(receiver, "headers: {Authorization: 'Basic abc'}"));
    String traceId = "4bf92f3577b34da6a3ce929d0e0e4736";
    String id =
        app.newKey("shop", "publish: ['#']")
            .publish(
                "订单.add",
                "hello",
                "tenant: 'a+b é', orderKey: '100%', headers: {Region: 'north\\nwest'}",
                "traceparent: '00-" + traceId + "-00f067aa0ba902b7-01'");

    Request push = receiver.await(1).get(0);

    assertThat(push.line()).isEqualTo("POST /hook HTTP/1.1");
    assertThat(push.headers())
        .containsEntry("Content-Length", List.of("5"))
        .containsEntry("Content-Type", List.of("text/plain; charset=utf-8"))
        .containsEntry("Authorization", List.of("Basic abc"))
        .containsEntry("webhook-id", List.of(id))
        .containsEntry("Squirrel-Topic", List.of("%E8%AE%A2%E5%8D%95.add"))
        .containsEntry("Squirrel-Subscription", List.of("credit"))
        .containsEntry("Squirrel-Attempt", List.of("1"))
        .containsEntry("Squirrel-Publisher", List.of("shop"))
        .containsEntry("Squirrel-Tenant", List.of("a+b %C3%A9"))
        .containsEntry("Squirrel-Order-Key", List.of("100%25"))
        .containsEntry("Squirrel-Header-Region", List.of("north%0Awest"));
    assertThat(push.header("traceparent")).startsWith("00-" + traceId + "-");
  }

  @Test
  void theOfficialLibraryVerifiesEveryAttemptWithThisSubscriptionsSecretOnly() {
    receiver.answer(push -> Response.status(push.attempt() == 1 ? 500 : 200));
    String secret = app.subscribe("mine", receiver, QUICK_RETRY).get().get("secret").asText();
    String other =
        app.subscribe("other", receiver, "topics: ['none']").get().get("secret").asText();

    app.publish("a", "naïve 订单");

    assertThat(receiver.await(2))
        .allMatch(push -> verifies(secret, push))
        .noneMatch(push -> verifies(other, push));
  }

  @Test
  void bothSecretsSignDuringTheGraceAndThenOnlyTheNewOne() {
    Subscriber hook = app.subscribe("hook", receiver);
    String first = hook.get().get("secret").asText();
    String second = hook.act("rotate-secret").get("secret").asText();
    assertThat(second).startsWith("whsec_").isNotEqualTo(first);
    assertThat(pushed("x")).matches(push -> verifies(first, push) && verifies(second, push));

    String third = hook.act("rotate-secret", "grace: '200ms'").get("secret").asText();
    Wait.untilPast(Instant.now().plusMillis(200));

    assertThat(pushed("y")).matches(push -> verifies(third, push) && !verifies(second, push));
  }

  @Test
  void editsKeepTheSecretAndMaskedHeaders() {
    Subscriber hook = app.subscribe("hook", target(receiver, "headers: {'X-Key': 's3cret-value'}"));
    JsonNode before = hook.get();
    assertThat(before.toString()).doesNotContain("s3cret-value");
    assertThat(app.get("/v1/subscriptions").text()).doesNotContain("s3cret-value");

    app.api().put(hook.path(), before).expect(200);
    hook.patch("concurrency: 3, target: {timeout: '50s'}");

    Request push = pushed("x");
    assertThat(push.header("X-Key")).isEqualTo("s3cret-value");
    assertThat(verifies(before.get("secret").asText(), push)).isTrue();
  }

  @Test
  void any2xxIsSuccessAndARedirectIsAFailureThatIsNotFollowed() {
    receiver.answer(
        push -> Response.status(Integer.parseInt(push.text())).header("Location", "/elsewhere"));
    Subscriber hook = app.subscribe("hook", receiver, NO_RETRY);

    for (String status : List.of("200", "202", "204", "299")) {
      hook.await(app.publish("a", status), "delivered");
    }
    for (String status : List.of("301", "307", "400", "404", "500")) {
      JsonNode attempt = hook.await(app.publish("a", status), "dead").at("/attempts/0");
      assertThat(attempt.get("status").asText()).isEqualTo(status);
    }
    assertThat(receiver.requests()).extracting(Request::path).hasSize(9).containsOnly("/hook");
  }

  @Test
  void a2xxStatusLineIsSuccessWhateverFollowsIt() {
    receiver.answer(
        push -> Response.raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\ncut").thenClose());
    Subscriber hook = app.subscribe("hook", receiver, NO_RETRY);

    assertThat(hook.await(app.publish("a", "x"), "delivered").get("attempts")).hasSize(1);
  }

  @Test
  void noStatusWithinTheTimeoutIsAFailure() {
    receiver.answer(push -> Response.silence());
    Subscriber hook = app.subscribe("hook", target(receiver, "timeout: '300ms'"), NO_RETRY);

    JsonNode attempt = hook.await(app.publish("a", "x"), "dead").at("/attempts/0");

    assertThat(attempt.get("outcome").asText()).isEqualTo("failure");
    assertThat(attempt.hasNonNull("status")).isFalse();
    assertThat(attempt.get("error").asText()).isNotBlank();
    assertThat(attempt.get("durationMs").asInt()).isGreaterThanOrEqualTo(250);
  }

  @Test
  void successWhenReadsTheVerdictInsideA200() {
    receiver.answer(push -> Response.of(200, push.text()));
    String verdict = "successWhen: {pointer: '/code', oneOf: [0, 'ok']}";
    Subscriber hook = app.subscribe("hook", target(receiver, verdict), NO_RETRY);

    for (String reply : List.of("{\"code\":0}", "{\"code\":\"ok\"}")) {
      hook.await(app.publish("a", reply), "delivered");
    }
    for (String reply : List.of("{\"code\":500}", "{}", "<html>")) {
      JsonNode attempt = hook.await(app.publish("a", reply), "dead").at("/attempts/0");
      assertThat(attempt.get("response").asText()).isEqualTo(reply);
    }
  }

  @Test
  void a410PausesTheSubscriptionAtNoAttemptsCost() {
    receiver.answer(push -> Response.status(410));
    Subscriber hook = app.subscribe("hook", receiver, NO_RETRY);
    String id = app.publish("a", "x");
    hook.awaitField("/paused", true);
    assertThat(hook.state(id)).isEqualTo("pending");

    receiver.answer(push -> Response.ok());
    hook.act("resume");

    hook.await(id, "delivered");
    assertThat(receiver.requests()).extracting(Request::attempt).containsOnly(1);
  }

  @Test
  void aKeptAliveConnectionThatTheReceiverClosedCostsNoAttempt() {
    receiver.answer(push -> Response.ok().thenClose());
    Subscriber hook = app.subscribe("hook", receiver, NO_RETRY, "concurrency: 1");

    app.publishMany(40, "a");

    hook.awaitField("/stats/pending", 0);
    hook.awaitField("/stats/delivered", 40);
    assertThat(receiver.ids()).hasSize(40).doesNotHaveDuplicates();
  }

  @Test
  void concurrencyCapsThePushesInFlightAndCanBeRaised() {
    var gate = new Gate();
    receiver.answer(gate);
    Subscriber hook = app.subscribe("hook", target(receiver, "timeout: '2m'"), "concurrency: 3");
    app.publishMany(20, "a");

    receiver.await(3);
    Witness.awaitALaterPush(node);
    assertThat(receiver.requests()).hasSize(3);
    hook.patch("concurrency: 5");
    receiver.await(5);
    Witness.awaitALaterPush(node);
    assertThat(receiver.requests()).hasSize(5);

    gate.open();
    hook.awaitField("/stats/delivered", 20);
    assertThat(receiver.ids()).hasSize(20);
  }

  @Test
  void manyPublishersCauseNeitherALossNorADuplicate() {
    Subscriber hook = app.subscribe("hook", receiver, "concurrency: 8");
    List<String> ids =
        Race.of(
                8,
                n ->
                    IntStream.range(0, 30)
                        .mapToObj(round -> app.publishMany(1 + round % 3 * 10, "a"))
                        .flatMap(List::stream)
                        .toList())
            .stream()
            .flatMap(List::stream)
            .toList();

    hook.awaitField("/stats/delivered", ids.size());
    assertThat(receiver.ids()).hasSameSizeAs(ids);
    assertThat(new HashSet<>(receiver.ids())).isEqualTo(new HashSet<>(ids));
  }
}
