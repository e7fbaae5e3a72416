package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.column;
import static dev.squirrelmq.acceptance.Caller.instant;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetryTest extends Scenario {
  /** Checks that the wait after an attempt lies between these bounds, however slow the machine. */
  private void assertWait(Subscriber hook, String id, int attempt, Duration least, Duration most) {
    JsonNode delivery = hook.awaitAttempts(id, attempt);
    Instant began = instant(delivery.get("attempts").get(attempt - 1).get("at"));
    assertThat(instant(delivery.get("nextAttemptAt")))
        .isBetween(began.plus(least), Instant.now().plus(most));
  }

  @Test
  void aFailedPushIsRepeatedUnderItsIdAndNeverBeforeItsWait() {
    receiver.answer(push -> push.attempt() < 3 ? Response.of(500, "no") : Response.ok());
    Subscriber hook = app.subscribe("hook", receiver, "retry: {initialDelay: '200ms'}");
    String id = app.publish("a", "x");

    JsonNode attempts = hook.await(id, "delivered").get("attempts");

    assertThat(column(attempts, "outcome")).containsExactly("failure", "failure", "success");
    assertThat(column(attempts, "status")).containsExactly("500", "500", "200");
    List<Request> pushes = receiver.requests();
    assertThat(pushes).extracting(Request::attempt).containsExactly(1, 2, 3);
    assertThat(pushes).extracting(Request::id).containsOnly(id);
    assertThat(pushes.get(1).at()).isAfter(pushes.get(0).at().plusMillis(199));
    assertThat(pushes.get(2).at()).isAfter(pushes.get(1).at().plusMillis(399));
  }

  @Test
  void theWaitGrowsByTheMultiplierUpToTheLongestWithAFifthOfJitter() {
    receiver.answer(push -> Response.status(500));
    Subscriber hook =
        app.subscribe(
            "hook", receiver, "retry: {initialDelay: '1h', multiplier: 3, maxDelay: '5h'}");
    String id = app.publish("a", "x");

    int attempt = 0;
    for (int hours : List.of(1, 3, 5, 5)) {
      assertWait(hook, id, ++attempt, Duration.ofHours(hours), Duration.ofMinutes(hours * 72L));
      assertThat(hook.count("retry-now", "all: true")).isEqualTo(1);
    }
  }

  @Test
  void aWaitingRetryHoldsNoSlot() {
    receiver.answer(push -> Response.status(push.text().equals("good") ? 200 : 500));
    Subscriber hook = app.subscribe("hook", receiver, SLOW_RETRY, "concurrency: 1");
    app.publishMany(50, "a");

    hook.await(app.publish("a", "good"), "delivered");

    assertThat(hook.listed("pending")).hasSize(50);
  }

  @Test
  void retryAfterLengthensTheWaitToAnHourAtMost() {
    receiver.answer(push -> Response.status(500).header("Retry-After", push.text()));
    Subscriber hook = app.subscribe("hook", receiver, QUICK_RETRY);
    String date =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(
            OffsetDateTime.now(ZoneOffset.UTC).plusMinutes(30));

    Duration hour = Duration.ofHours(1);
    assertWait(hook, app.publish("a", "600"), 1, Duration.ofMinutes(10), Duration.ofMinutes(12));
    assertWait(hook, app.publish("a", date), 1, Duration.ofMinutes(25), Duration.ofMinutes(36));
    assertWait(hook, app.publish("a", "99999999999999999999999"), 1, hour, hour);
  }

  @Test
  void retryAfterNeverShortensTheWait() {
    receiver.answer(push -> Response.status(429).header("Retry-After", "1"));
    Subscriber hook =
        app.subscribe("hook", receiver, "retry: {initialDelay: '2h', maxDelay: '2h'}");

    assertWait(hook, app.publish("a", "x"), 1, Duration.ofHours(2), Duration.ofMinutes(144));
  }

  @Test
  void retryNowSendsOnlyTheSelectedAndKeepsTheirCount() {
    receiver.answer(push -> Response.status(push.attempt() == 1 ? 500 : 200));
    Subscriber hook = app.subscribe("hook", receiver, SLOW_RETRY);
    List<String> ids = app.publishMany(2, "a");
    ids.forEach(id -> hook.awaitAttempts(id, 1));

    assertThat(hook.count("retry-now", "all: true, dryRun: true")).isEqualTo(2);
    assertThat(hook.count("retry-now", Subscriber.ids(ids.get(1)))).isEqualTo(1);

    assertThat(hook.await(ids.get(1), "delivered").get("attempts")).hasSize(2);
    assertThat(hook.listed("pending")).containsExactly(ids.get(0));
  }

  @Test
  void theTraceKeepsTheFirstKibOfAFailingReplyWhateverItHolds() {
    receiver.answer(push -> Response.of(500, "bad\0" + "x".repeat(100_000)));
    Subscriber hook = app.subscribe("hook", receiver, NO_RETRY);

    JsonNode attempt = hook.await(app.publish("a", "x"), "dead").at("/attempts/0");

    assertThat(attempt.get("response").asText()).startsWith("bad").hasSizeBetween(1020, 1024);
  }
}
