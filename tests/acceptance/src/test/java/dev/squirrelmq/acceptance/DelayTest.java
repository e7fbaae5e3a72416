package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.instant;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api.Reply;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class DelayTest extends Scenario {
  private Reply cancel(String id) {
    return app.post("/v1/messages/" + id + "/cancel");
  }

  private Reply reschedule(String id, String when) {
    return app.post("/v1/messages/" + id + "/reschedule", when);
  }

  @Test
  void shortDelaysPassLongOnesAndNoneIsEarly() {
    app.subscribe("all", receiver);
    String decade = app.publish("a", "decade", "delay: '3650d'");
    app.publish("a", "hour", "delay: '1h'");
    Map<String, Instant> due = new HashMap<>();
    for (int millis = 2000; millis > 0; millis -= 250) {
      Instant earliest = Instant.now().truncatedTo(ChronoUnit.MILLIS).plusMillis(millis);
      JsonNode reply = app.tryPublish("a", "soon", "delay: '" + millis + "ms'").ok();
      assertThat(instant(reply.get("deliverAt"))).isAfterOrEqualTo(earliest);
      due.put(reply.get("id").asText(), instant(reply.get("deliverAt")));
    }

    assertThat(receiver.await(8))
        .hasSize(8)
        .allSatisfy(push -> assertThat(push.at()).isAfterOrEqualTo(due.get(push.id())));
    assertThat(app.state(decade)).isEqualTo("scheduled");
  }

  @Test
  void anInstantWithAnOffsetIsAnsweredInUtc() {
    OffsetDateTime at =
        OffsetDateTime.now(ZoneOffset.ofHours(8)).plusDays(2).withNano(0).withSecond(1);
    JsonNode reply = app.tryPublish("a", "x", "deliverAt: '" + at + "'").ok();

    assertThat(reply.get("state").asText()).isEqualTo("scheduled");
    assertThat(reply.get("deliverAt").asText()).endsWith("Z");
    assertThat(instant(reply.get("deliverAt"))).isEqualTo(at.toInstant());
  }

  @Test
  void anInstantFinerThanAMillisecondIsNeverBroughtForward() {
    Instant at = Instant.now().plusSeconds(3600).truncatedTo(ChronoUnit.SECONDS).plusNanos(500_000);
    JsonNode reply = app.tryPublish("a", "x", "deliverAt: '" + at + "'").ok();

    assertThat(instant(reply.get("deliverAt"))).isAfterOrEqualTo(at);
  }

  @Test
  void aPastInstantMeansNowAndItsTtlCountsFromNow() {
    Subscriber all = app.subscribe("all");
    JsonNode reply = app.tryPublish("a", "x", "deliverAt: '2001-01-01T00:00:00Z', ttl: '1h'").ok();

    assertThat(reply.get("state").asText()).isEqualTo("routed");
    assertThat(all.pull()).hasSize(1);
  }

  @Test
  void aDelayPastTenYearsIsRefused() {
    app.tryPublish("a", "x", "delay: '3700d'").expect(400);
    app.tryPublish("a", "x", "deliverAt: '9999-01-01T00:00:00Z'").expect(400);
    String id = app.publish("a", "x", "delay: '1h'");
    reschedule(id, "deliverAt: '9999-01-01T00:00:00Z'").expect(400);
  }

  @Test
  void aMessageIsRoutedByTheSubscriptionsThatExistWhenItFallsDue() {
    Subscriber early = app.subscribe("early");
    JsonNode reply = app.tryPublish("a", "x", "delay: '1h'").ok();
    String id = reply.get("id").asText();
    assertThat(reply.get("subscriptions").intValue()).isEqualTo(1);
    assertThat(app.trace(id).get("deliveries")).isEmpty();
    early.patch("topics: ['other']");
    Subscriber late = app.subscribe("late");

    reschedule(id, "delay: '100ms'").expect(200);

    assertThat(late.takeOne().id()).isEqualTo(id);
    assertThat(early.pull()).isEmpty();
    assertThat(app.state(id)).isEqualTo("routed");
  }

  @Test
  void aMessageThatFallsDueWithoutAMatchIsUnrouted() {
    String id = app.publish("a", "x", "delay: '100ms'");
    app.awaitState(id, "unrouted");
    assertThat(app.messages("state=scheduled")).isEmpty();
  }

  @Test
  void aScheduledOrUnroutedMessageCanBeCancelledAgainAndAgain() {
    for (String id : List.of(app.publish("a", "x", "delay: '1h'"), app.publish("a", "x"))) {
      assertThat(cancel(id).expect(200).json().get("state").asText()).isEqualTo("cancelled");
      assertThat(cancel(id).expect(200).json().get("id").asText()).isEqualTo(id);
      reschedule(id, "delay: '1s'").expect(409);
    }
    assertThat(app.subscribe("late").count("replay", "all: true, again: true")).isZero();
  }

  @Test
  void aRoutedMessageCanNeitherBeCancelledNorRescheduled() {
    String replayed = app.publish("a", "x");
    reschedule(replayed, "delay: '1h'").expect(409);
    Subscriber all = app.subscribe("all");
    all.count("replay", "all: true");
    String routed = app.publish("a", "x");

    cancel(routed).expect(409);
    cancel(replayed).expect(409);
    reschedule(routed, "delay: '1h'").expect(409);
    assertThat(all.pull()).hasSize(2);
  }

  @Test
  void aMessageIsCancelledByItsIdempotencyKey() {
    String id = app.publish("a", "x", "delay: '30m', idempotencyKey: 'timeout:order/7'");
    cancel("key:timeout:order%2F7").expect(200);
    assertThat(app.state(id)).isEqualTo("cancelled");
  }

  @Test
  void rescheduleNeedsExactlyOneTime() {
    String id = app.publish("a", "x", "delay: '1h'");
    reschedule(id, "").expect(400);
    reschedule(id, "delay: '1s', deliverAt: '2030-01-01T00:00:00Z'").expect(400);
    assertThat(app.state(id)).isEqualTo("scheduled");
  }

  @Test
  void cancelAndRescheduleRacingTheDueTimeHaveExactlyOneOutcome() {
    Subscriber all = app.subscribe("all", "topics: ['a']");
    List<String> ids = app.publishMany(120, "a", "delay: '300ms'");
    Set<String> refused = ConcurrentHashMap.newKeySet();

    Race.of(
        6,
        runner -> {
          for (String id : ids.subList(runner * 20, runner * 20 + 20)) {
            Reply reply = runner % 2 == 0 ? cancel(id) : reschedule(id, "delay: '1h'");
            if (reply.status() != 200) {
              reply.expect(409);
              refused.add(id);
            }
            Wait.sleep(Duration.ofMillis(20));
          }
          return runner;
        });
    // Scheduled messages are routed in the order of their due times.
    String later = app.publish("later", "x", "delay: '300ms'");
    app.awaitState(later, "unrouted");

    assertThat(all.pull()).extracting(d -> d.id()).containsExactlyInAnyOrderElementsOf(refused);
  }
}
