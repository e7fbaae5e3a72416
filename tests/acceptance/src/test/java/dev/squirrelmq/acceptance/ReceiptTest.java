package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.column;
import static dev.squirrelmq.acceptance.Caller.instant;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.acceptance.Subscriber.Pulled;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReceiptTest extends Scenario {
  private static final List<String> OTHER_CALLS = List.of("nack", "reject", "extend", "release");

  private static boolean isStale(Subscriber work, String call, Pulled delivery) {
    String fields = call.equals("extend") ? "lease: '1h'" : "";
    return work.answer(call, List.of(delivery), fields).equals(List.of(delivery.receipt()));
  }

  private Pulled publishAndTake(Subscriber work, String... fields) {
    app.publish("a", "x");
    return work.takeOne(fields);
  }

  @Test
  void anAckIsDurableWhenAnsweredAndMayBeRepeated() {
    Subscriber work = app.subscribe("work");
    Pulled pulled = publishAndTake(work);

    assertThat(work.answer("ack", List.of(pulled, pulled))).isEmpty();

    assertThat(work.state(pulled.id())).isEqualTo("delivered");
    work.settle("ack", pulled);
    assertThat(OTHER_CALLS).allMatch(call -> isStale(work, call, pulled));
    assertThat(column(work.delivery(pulled.id()).get("attempts"), "outcome"))
        .containsExactly("success");
    work.awaitField("/stats/delivered", 1);
  }

  @Test
  void aNackIsAFailedAttemptRetriedByPolicyOrAfterItsOwnDelay() {
    Subscriber work = app.subscribe("work", SLOW_RETRY);
    Pulled first = publishAndTake(work);
    work.settle("nack", first, "delay: '0s', error: 'database is busy'");
    Pulled second = work.takeOne();
    Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    work.settle("nack", second);

    assertThat(second.attempt()).isEqualTo(2);
    JsonNode delivery = work.delivery(first.id());
    assertThat(delivery.at("/attempts/0/error").asText()).isEqualTo("database is busy");
    assertThat(instant(delivery.get("nextAttemptAt"))).isAfterOrEqualTo(before.plusSeconds(3600));
    assertThat(work.pull()).isEmpty();
  }

  @Test
  void aNackOfTheLastAttemptMakesADeadLetterWhateverItsDelay() {
    Subscriber work = app.subscribe("work", NO_RETRY);
    Pulled pulled = publishAndTake(work);

    work.settle("nack", pulled, "delay: '0s'");

    assertThat(work.awaitDeath(pulled.id())).isEqualTo("exhausted");
  }

  @Test
  void aRejectMakesADeadLetterAtOnceAndItsErrorStaysText() {
    Subscriber work = app.subscribe("work");
    Pulled pulled = publishAndTake(work);

    work.settle("reject", pulled, "error: 'unreadable \\u0000 " + "x".repeat(5000) + "'");

    JsonNode delivery = work.delivery(pulled.id());
    assertThat(delivery.get("deadReason").asText()).isEqualTo("rejected");
    assertThat(delivery.at("/attempts/0/error").asText()).startsWith("unreadable");
  }

  @Test
  void extendSetsTheLeaseAnewAndKeepsTheReceipt() {
    Subscriber work = app.subscribe("work", QUICK_RETRY);
    Pulled pulled = publishAndTake(work);

    work.settle("extend", pulled, "lease: '12h'");
    assertThat(work.count("retry-now", "all: true")).isZero();
    assertThat(work.pull()).isEmpty();
    work.settle("extend", pulled, "lease: '100ms'");

    assertThat(work.takeOne().attempt()).isEqualTo(2);
  }

  @Test
  void aReleaseCostsNoAttemptAndEndsTheReceipt() {
    Subscriber work = app.subscribe("work", NO_RETRY);
    Pulled first = publishAndTake(work);

    work.settle("release", first);

    Pulled second = work.takeOne();
    assertThat(second.attempt()).isEqualTo(1);
    assertThat(work.delivery(first.id()).get("attempts")).isEmpty();
    assertThat(OTHER_CALLS).allMatch(call -> isStale(work, call, first));
    work.settle("reject", second);
  }

  @Test
  void aLateAckStillSettlesWhatAnotherWorkerHasTaken() {
    Subscriber work = app.subscribe("work", QUICK_RETRY);
    Pulled slow = publishAndTake(work, "lease: '100ms'");
    Pulled second = work.takeOne();
    assertThat(OTHER_CALLS).allMatch(call -> isStale(work, call, slow));

    work.settle("ack", slow);

    assertThat(isStale(work, "nack", second)).isTrue();
    work.settle("ack", second);
    assertThat(work.state(slow.id())).isEqualTo("delivered");
    assertThat(work.awaitField("/stats/delivered", 1).at("/stats/pending").asInt()).isZero();
  }

  @Test
  void aLateAckSettlesADeadLetter() {
    Subscriber work = app.subscribe("work", NO_RETRY);
    Pulled slow = publishAndTake(work, "lease: '100ms'");
    work.awaitField("/stats/dead", 1);

    work.settle("ack", slow);

    assertThat(work.delivery(slow.id()).hasNonNull("deadReason")).isFalse();
    assertThat(work.awaitField("/stats/delivered", 1).at("/stats/dead").asInt()).isZero();
  }

  @Test
  void anAckFromBeforeARedriveAReplayOrADiscardIsStale() {
    Subscriber work = app.subscribe("work");
    Pulled beforeRedrive = publishAndTake(work);
    work.settle("reject", beforeRedrive);
    work.count("redrive", "all: true");
    assertThat(isStale(work, "ack", beforeRedrive)).isTrue();

    Pulled beforeReplay = work.takeOne();
    work.settle("ack", beforeReplay);
    work.count("replay", "all: true, again: true");
    assertThat(isStale(work, "ack", beforeReplay)).isTrue();
    assertThat(isStale(work, "ack", beforeRedrive)).isTrue();

    Pulled beforeDiscard = work.takeOne();
    work.count("discard", "all: true, state: 'pending'");
    assertThat(isStale(work, "ack", beforeDiscard)).isTrue();
    assertThat(work.state(beforeDiscard.id())).isEqualTo("discarded");
  }

  @Test
  void aReceiptThatIsMadeUpOrAlteredOrAnotherSubscriptionsChangesNothing() {
    Subscriber work = app.subscribe("work");
    Subscriber other = app.subscribe("other");
    Pulled real = publishAndTake(work);
    List<String> wrong = new ArrayList<>(List.of("nonsense", real.id(), other.takeOne().receipt()));
    for (int i = 0; i < real.receipt().length() - 1; i++) {
      var altered = new StringBuilder(real.receipt());
      altered.setCharAt(i, altered.charAt(i) == '1' ? '2' : '1');
      wrong.add(altered.toString());
    }

    List<Pulled> claims = wrong.stream().map(receipt -> new Pulled(receipt, 1, null)).toList();

    assertThat(work.answer("ack", claims)).containsExactlyInAnyOrderElementsOf(wrong);
    assertThat(work.state(real.id())).isEqualTo("pending");
    assertThat(other.state(real.id())).isEqualTo("pending");
  }

  @Test
  void ofRacingCallsOnOneReceiptOneCounts() {
    Subscriber work = app.subscribe("work", SLOW_RETRY);
    Pulled pulled = publishAndTake(work);

    List<Boolean> stale = Race.of(8, n -> isStale(work, n % 2 == 0 ? "nack" : "reject", pulled));

    assertThat(stale).containsOnlyOnce(false);
    assertThat(work.delivery(pulled.id()).get("attempts")).hasSize(1);
  }
}
