package dev.squirrelmq.acceptance;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import dev.squirrelmq.acceptance.Subscriber.Pulled;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import java.net.http.HttpHeaders;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Filters and transforms on subscriptions. The bodies of {@code publishMany} are JSON numbers. */
class ExpressionTest extends Scenario {
  private static final String EVEN = "filter: {when: 'data % 2 == 0'}";

  @Test
  void aPushHasTheTransformedBodyUnderItsSignatureAndTheStoredMessageStays() throws Exception {
    Subscriber hook =
        app.subscribe(
            "hook",
            receiver,
            "filter: {when: 'data.amount > 100'}",
            "transform: '[data.id, data.amount]'");
    String order = "{\"id\": 9007199254740993, \"amount\": 100.50}";
    String small = app.publish("a", "{\"amount\": 100}");
    String big = app.publish("a", order);

    Request push = receiver.await(1).get(0);

    assertThat(push.text()).isEqualTo("[9007199254740993,100.50]");
    assertThat(push.header("Content-Type")).isEqualTo("application/json");
    new Webhook(hook.get().get("secret").asText())
        .verify(push.text(), HttpHeaders.of(push.headers(), (name, value) -> true));
    assertThat(hook.awaitField("/stats/delivered", 1).get("stats"))
        .isEqualTo(
            json(
                "{pending: 0, dead: 0, delivered: 1, routed: 1, failed: 0, oldestPendingAt: null}"));
    assertThat(app.trace(small).get("deliveries")).isEmpty();
    assertThat(app.get("/v1/messages/" + big + "/body").text()).isEqualTo(order);
  }

  @Test
  void whatIsFilteredOutLeavesTheBacklogWithoutAPullAndCausesNoOverflow() {
    Subscriber work =
        app.subscribe("work", "filter: {when: 'data < 3'}, transform: '[data]', maxBacklog: 3");
    work.act("pause");
    app.publishMany(1000, "a");

    assertThat(work.awaitField("/stats/pending", 3).at("/stats/dead").asInt()).isZero();
    work.act("resume");
    assertThat(work.pull()).extracting(Pulled::body).containsExactly("[0]", "[1]", "[2]");
  }

  @Test
  void aDelayedMessageIsFilteredWhenItFallsDue() {
    Subscriber work = app.subscribe("work", EVEN);
    app.publishMany(2, "a", "delay: '50ms'");

    assertThat(work.takeOne().body()).isEqualTo("0");
    work.awaitField("/stats/pending", 1);
  }

  @Test
  void anOrderKeyKeepsItsOrderAlsoWhileTheFilterIsRemoved() {
    Subscriber hook = app.subscribe("hook", receiver, "filter: {when: 'data % 50 == 0'}");
    List<String> first = app.publishMany(200, "a", "orderKey: 'k'");
    hook.patch("filter: null");
    String last = app.publish("a", "1", "orderKey: 'k'");

    receiver.await(push -> push.id().equals(last));

    assertThat(receiver.ids()).contains(first.get(0), first.get(150)).endsWith(last);
    assertThat(receiver.ids().stream().map(Long::valueOf).toList()).isSorted();
  }

  @Test
  void aFailureIsADeadLetterThatSaysWhyAndARedriveUsesThePresentExpression() {
    Subscriber work = app.subscribe("work", "transform: 'data.id'");
    String text = app.publish("a", "plain text");
    String other = app.publish("a", "{\"no\": 1}");

    assertThat(work.awaitDeath(text)).isEqualTo("rejected");
    assertThat(work.delivery(text).at("/attempts/0/error").asText())
        .isEqualTo("transform failed: the body is not JSON");
    assertThat(work.await(other, "dead").at("/attempts/0/error").asText()).contains("'id'");

    work.patch("transform: 'topic', filter: {when: 'id == \"" + text + "\"'}");
    assertThat(work.count("redrive", "all: true")).isEqualTo(2);
    assertThat(work.takeOne().body()).isEqualTo("\"a\"");
    assertThat(work.await(other, "discarded").get("discardReason").asText()).isEqualTo("filter");
  }

  @Test
  void aFailureInLineDiesInItsTurnAndHoldsItsOrderKey() {
    Subscriber work = app.subscribe("work", "transform: 'data.id'");
    app.publish("a", "{\"id\": 1}", "orderKey: 'k'");
    String broken = app.publish("a", "{}", "orderKey: 'k'");
    app.publish("a", "{\"id\": 3}", "orderKey: 'k'");

    work.settle("ack", work.takeOne());
    assertThat(work.pull()).isEmpty();

    assertThat(work.awaitDeath(broken)).isEqualTo("rejected");
    work.count("discard", "all: true, state: 'dead'");
    assertThat(work.takeOne().body()).isEqualTo("3");
  }

  @Test
  void newExpressionsApplyToTheBacklogOfAPushAndOfAPull() {
    Subscriber hook = app.subscribe("hook", receiver);
    Subscriber work = app.subscribe("work");
    hook.act("pause");
    app.publishMany(4, "a");

    hook.patch(EVEN + ", transform: '[data, topic, topic]'");
    work.patch("filter: {when: 'data == 3'}, transform: '[data]'");
    hook.act("resume");

    assertThat(work.pull("max: 1")).extracting(Pulled::body).containsExactly("[3]");
    hook.awaitField("/stats/pending", 0);
    assertThat(receiver.bodies()).containsExactlyInAnyOrder("[0,\"a\",\"a\"]", "[2,\"a\",\"a\"]");
  }

  @Test
  void aRetryAndATestMessageAreTransformedToo() {
    receiver.answer(push -> Response.status(push.attempt() == 1 ? 400 : 200));
    Subscriber hook = app.subscribe("hook", receiver, EVEN, "transform: '[data]'", QUICK_RETRY);

    hook.act("test", "topic: 'a', data: 1");

    assertThat(receiver.await(2)).extracting(Request::text).containsExactly("[1]", "[1]");
  }

  @Test
  void aReplayCountsOnlyWhatPasses() {
    app.publishMany(5, "a");
    Subscriber work = app.subscribe("work", EVEN);

    assertThat(work.count("replay", "all: true")).isEqualTo(3);
    assertThat(work.take(3)).extracting(Pulled::body).containsExactly("0", "2", "4");
  }

  @Test
  void anExpressionThatDoesNotCompileIsRefusedWithItsPosition() {
    assertThat(app.trySubscribe("work", "filter: {when: 'data.a >'}").expect(400).text())
        .contains("filter.when does not compile, at line 1, column 9");
    assertThat(app.put("/v1/keys/k", "transform: '[dat]'").expect(400).text())
        .contains("transform does not compile, at line 1, column 2");
    app.trySubscribe("work", "transform: ''").expect(400);
    app.trySubscribe("work", "transform: '1" + " ".repeat(4096) + "'").expect(400);
    app.put("/v1/keys/k", "role: 'owner', transform: 'data'").expect(400);
    assertThat(app.list("/v1/subscriptions", "name")).isEmpty();
  }

  @Test
  void aTrialAnswersWithAResultOrAnError() {
    String stored =
        "messageId: '" + app.publish("a", "[0.1234567890123456789]", "headers: {'X-A': 'b'}") + "'";

    assertThat(attempt("transform: '[data[0], headers]'", stored).text())
        .isEqualTo("{\"result\":[0.1234567890123456789,{\"x-a\":\"b\"}]}");
    assertThat(attempt("transform: 'null'", stored).text()).isEqualTo("{\"result\":null}");
    assertThat(attempt("when: 'data > 1', message: {topic: 'a', data: 1}").ok())
        .isEqualTo(json("{result: false}"));
    assertThat(attempt("when: 'data.a', message: {body: 'x'}").ok())
        .isEqualTo(json("{error: 'filter.when failed: the body is not JSON'}"));
    attempt("when: 'data >'", stored).expect(400);
    attempt("when: 'true', transform: '1'", stored).expect(400);
    attempt("when: 'true', messageId: '1'").expect(404);
  }

  private Api.Reply attempt(String... fields) {
    return app.post("/v1/expressions/try", fields);
  }
}
