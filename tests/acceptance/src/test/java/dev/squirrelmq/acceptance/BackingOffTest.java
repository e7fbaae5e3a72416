package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.Wait;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackingOffTest extends Scenario {
  @Test
  void aReceiverThatIsDownGetsSingleProbesThatCostNothingAndThenItsWholeBacklog() {
    receiver.answer(push -> Response.status(503));
    String twoTries = "retry: {maxAttempts: 2, initialDelay: '1h', maxDelay: '1h'}";
    Subscriber hook = app.subscribe("hook", receiver, twoTries, "concurrency: 1");
    app.publishMany(60, "a");
    assertThat(hook.awaitField("/health", "backing-off").get("lastError").asText()).contains("503");

    List<Request> probes = receiver.await(22).subList(19, 22);

    assertThat(probes).extracting(Request::id).doesNotHaveDuplicates();
    assertThat(probes.get(1).at()).isAfter(probes.get(0).at().plusMillis(990));
    assertThat(probes.get(2).at()).isAfter(probes.get(1).at().plusMillis(990));
    List<String> attempts = app.list(hook.path() + "/deliveries?state=pending", "attemptCount");
    assertThat(attempts).hasSize(60).filteredOn("1"::equals).hasSize(20);

    receiver.answer(push -> Response.ok());
    hook.awaitField("/stats/delivered", 60);
    hook.awaitField("/health", "ok");
  }

  @Test
  void aLoneMessageOutlivesItsAttemptsWhileNobodyListens() {
    receiver.down();
    Subscriber hook =
        app.subscribe(
            "hook", receiver, "retry: {maxAttempts: 21, initialDelay: '1ms', multiplier: 1}");
    String id = app.publish("a", "x");
    hook.awaitField("/health", "backing-off");
    receiver.answer(push -> Response.hangUp());
    receiver.up();
    receiver.await(1);
    receiver.answer(push -> Response.ok());

    hook.await(id, "delivered");
    assertThat(receiver.requests()).extracting(Request::attempt).containsOnly(21);
  }

  @Test
  void anOutageMakesNoDeadLetterOnTheDefaultPolicy() {
    receiver.down();
    Subscriber hook = app.subscribe("hook", receiver);
    app.publishMany(1, "a");
    app.publishMany(200, "a");
    hook.awaitField("/health", "backing-off");

    receiver.up();

    assertThat(hook.awaitField("/stats/delivered", 201).at("/stats/dead").asInt()).isZero();
  }

  @Test
  void probesGoOnWhenEveryDeliveryWaitsForALateRetry() {
    receiver.answer(push -> Response.status(502));
    Subscriber hook = app.subscribe("hook", receiver, SLOW_RETRY);
    app.publishMany(20, "a");
    hook.awaitField("/health", "backing-off");

    receiver.answer(push -> Response.ok());

    hook.awaitField("/stats/delivered", 20);
    assertThat(hook.listed("pending")).isEmpty();
  }

  @Test
  void aReceiverThatAnswersWithErrorsIsNotDown() {
    receiver.answer(push -> Response.status(500));
    Subscriber hook = app.subscribe("hook", receiver, NO_RETRY);
    app.publishMany(60, "a");

    assertThat(hook.awaitField("/stats/dead", 60).get("health").asText()).isEqualTo("ok");
  }

  @Test
  void anyOtherReplyEndsIt() {
    receiver.answer(push -> Response.status(429));
    Subscriber hook = app.subscribe("hook", receiver, SLOW_RETRY, "concurrency: 1");
    List<String> ids = app.publishMany(30, "a");
    hook.awaitField("/health", "backing-off");

    receiver.answer(push -> Response.status(400));

    hook.awaitField("/health", "ok");
    Wait.until(() -> new HashSet<>(receiver.ids()), seen -> seen.containsAll(ids));
    assertThat(hook.listed("pending")).isEqualTo(ids);
  }

  @Test
  void movingTheTargetToALiveReceiverReleasesTheBacklog() {
    try (Receiver gone = Receiver.start(push -> Response.status(503))) {
      Subscriber hook = app.subscribe("hook", gone, SLOW_RETRY);
      app.publishMany(50, "a");
      hook.awaitField("/health", "backing-off");

      hook.patch(Caller.target(receiver));

      hook.awaitField("/stats/delivered", 50);
      assertThat(receiver.ids()).hasSize(50);
    }
  }
}
