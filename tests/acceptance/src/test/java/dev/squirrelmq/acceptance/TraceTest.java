package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.instant;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Wait;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class TraceTest extends Scenario {
  @Test
  void theTraceTellsWhoPublishedWhatAndHowEachDeliveryWent() {
    Subscriber hook = app.subscribe("hook", receiver);
    Subscriber work = app.subscribe("work");
    Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    String labels = "tenant: 't', orderKey: 'o', idempotencyKey: 'i', headers: {Region: 'north'}";
    String id = app.newKey("shop", "publish: ['#']").publish("a.b", "é", labels);

    JsonNode attempt = hook.await(id, "delivered").at("/attempts/0");

    JsonNode trace = app.trace(id);
    var expected =
        Caller.object(
            labels,
            "topic: 'a.b', state: 'routed', publishedBy: 'shop', size: 2",
            "contentType: 'text/plain; charset=utf-8'");
    assertThat(trace.properties()).containsAll(expected.put("id", id).properties());
    assertThat(instant(trace.get("publishedAt"))).isBetween(before, instant(attempt.get("at")));
    assertThat(attempt.get("outcome").asText()).isEqualTo("success");
    assertThat(attempt.get("status").intValue()).isEqualTo(200);
    assertThat(attempt.get("durationMs").isIntegralNumber()).isTrue();
    assertThat(hook.delivery(id).hasNonNull("nextAttemptAt")).isFalse();
    assertThat(work.state(id)).isEqualTo("pending");
  }

  @Test
  void anIdThatIsNotThereOrIsNoIdIsNotFound() {
    for (String id : List.of("1", "0", "-1", "abc", "99999999999999999999", "key:none")) {
      app.get("/v1/messages/" + id).expect(404);
      app.post("/v1/messages/" + id + "/cancel").expect(404);
    }
  }

  @Test
  void theListIsNewestFirstAndEachFilterNarrowsIt() {
    app.subscribe("orders", "topics: ['order.#']");
    String added = app.publish("order.add", "x", "tenant: 'acme', idempotencyKey: 'i'");
    Wait.untilPast(app.publishedAt(added));
    String timed = app.publish("order.timeout", "x", "tenant: 'acme', orderKey: 'o', delay: '1h'");
    String user = app.publish("user.add", "x", "tenant: 'Acme'");
    String second = app.trace(timed).get("publishedAt").asText();

    assertThat(app.messages("")).containsExactly(user, timed, added);
    assertThat(app.messages("topic=order.%23")).containsExactly(timed, added);
    assertThat(app.messages("topic=*.add")).containsExactly(user, added);
    assertThat(app.messages("topic=order")).isEmpty();
    assertThat(app.messages("state=routed")).containsExactly(added);
    assertThat(app.messages("state=scheduled")).containsExactly(timed);
    assertThat(app.messages("state=unrouted")).containsExactly(user);
    assertThat(app.messages("tenant=acme")).containsExactly(timed, added);
    assertThat(app.messages("idempotencyKey=i")).containsExactly(added);
    assertThat(app.messages("orderKey=o")).containsExactly(timed);
    assertThat(app.messages("from=" + second)).containsExactly(user, timed);
    assertThat(app.messages("to=" + second)).containsExactly(added);
    assertThat(app.messages("tenant=acme&topic=*.add")).containsExactly(added);
  }

  @Test
  void timesFarOutsideTheStoresLifeSelectAllOrNothing() {
    String id = app.publish("a", "x");

    assertThat(app.messages("from=1900-01-01T00:00:00Z&to=9999-01-01T00:00:00Z"))
        .containsExactly(id);
    assertThat(app.messages("from=9999-01-01T00:00:00Z")).isEmpty();
    assertThat(app.messages("to=1900-01-01T00:00:00Z")).isEmpty();
  }

  @Test
  void pagesNeitherSkipNorRepeatWhileMessagesArrive() {
    List<String> ids = new ArrayList<>(app.publishMany(250, "a"));
    Collections.reverse(ids);

    JsonNode first = app.get("/v1/messages").ok();
    app.publish("a", "newer");
    JsonNode rest = app.get("/v1/messages?limit=1000&cursor=" + first.get("next").asText()).ok();

    assertThat(Caller.column(first.get("items"), "id")).isEqualTo(ids.subList(0, 100));
    assertThat(Caller.column(rest.get("items"), "id")).isEqualTo(ids.subList(100, 250));
    assertThat(rest.get("next").isNull()).isTrue();
  }

  @Test
  void theFirstPageFindsARareTopicBehindManyOthers() {
    String rare = app.publish("rare.one", "x");
    for (int batch = 0; batch < 3; batch++) {
      app.publishMany(1000, "common.one");
    }

    JsonNode page = app.get("/v1/messages?topic=rare.*").ok();

    assertThat(Caller.column(page.get("items"), "id")).containsExactly(rare);
  }

  @Test
  void deliveriesAreListedOldestFirstInAnyState() {
    Subscriber work = app.subscribe("work");
    List<String> ids = app.publishMany(7, "a");
    work.answer("ack", work.take(2));
    work.answer("reject", work.take(2));

    assertThat(work.listed("delivered")).isEqualTo(ids.subList(0, 2));
    assertThat(work.listed("dead")).isEqualTo(ids.subList(2, 4));
    assertThat(work.listed("pending")).isEqualTo(ids.subList(4, 7));
    assertThat(app.list(work.path() + "/deliveries?limit=3", "messageId")).isEqualTo(ids);
  }

  @Test
  void theOverviewAddsUp() {
    Subscriber work = app.subscribe("work");
    app.publishMany(6, "a");
    app.publish("a", "x", "delay: '1h'");
    work.answer("ack", work.take(3));
    work.settle("reject", work.takeOne());

    var expected =
        Caller.object("published: 7, scheduled: 1, pending: 2, dead: 1, delivered: 3, failed: 1");
    Wait.until(
        () -> app.get("/v1/overview").ok(),
        overview -> overview.properties().containsAll(expected.properties()));
  }
}
