package dev.squirrelmq.javaapi;

import static dev.squirrelmq.javaapi.Fixture.HOUR;
import static dev.squirrelmq.javaapi.Fixture.PATIENCE;
import static dev.squirrelmq.javaapi.Fixture.awaitLeg;
import static dev.squirrelmq.javaapi.Fixture.eventually;
import static dev.squirrelmq.javaapi.Fixture.pullOne;
import static dev.squirrelmq.javaapi.Fixture.pulling;
import static dev.squirrelmq.javaapi.Fixture.take;
import static dev.squirrelmq.javaapi.Fixture.texts;
import static dev.squirrelmq.javaapi.PublishingContract.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.squirrelmq.Body;
import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.DeadReason;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.PushVerifier;
import dev.squirrelmq.testbed.Receiver;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class ConsumingContract {
  private final Squirrel squirrel;
  private final Subscriptions subscriptions;
  private final Inlet inlet;

  ConsumingContract(Squirrel squirrel) {
    this.squirrel = squirrel;
    subscriptions = squirrel.subscriptions();
    subscriptions.put("work", pulling("job").build());
    inlet = squirrel.inlet("work");
  }

  @Test
  void aLongPollEndsWithTheFirstMessageOrEmpty() {
    assertThat(Futures.await(inlet.pull(new Inlet.Request(5, Duration.ofMillis(50), HOUR))))
        .isEmpty();
    var poll = inlet.pull(new Inlet.Request(5, PATIENCE, HOUR));
    String id = squirrel.publish("job", "x").id();

    assertThat(Futures.await(poll)).extracting(d -> d.message().id()).containsExactly(id);
  }

  @Test
  void everyReceiptCallShowsInTheTrace() {
    String id = squirrel.publish("job", "x").id();

    List<String> first = List.of(pullOne(inlet).receipt());
    assertThat(Futures.await(inlet.extend(first, HOUR))).isEmpty();
    assertThat(Futures.await(inlet.release(first))).isEmpty();
    Delivery second = pullOne(inlet);
    assertThat(Futures.await(inlet.nack(List.of(second.receipt()), null, "坏了"))).isEmpty();
    Delivery third = pullOne(inlet);
    assertThat(Futures.await(inlet.ack(List.of(third.receipt(), "made-up"))))
        .containsExactly("made-up");

    assertThat(List.of(second.attempt(), third.attempt())).containsExactly(1, 2);
    assertThat(awaitLeg(squirrel, id, DeliveryState.DELIVERED).attempts())
        .extracting(Trace.Attempt::outcome, Trace.Attempt::error)
        .containsExactly(tuple(Trace.Outcome.FAILURE, "坏了"), tuple(Trace.Outcome.SUCCESS, null));
  }

  @Test
  void aSkipIsASuccessThatTheTraceTellsApartAlsoAfterAReplay() {
    String id = squirrel.publish("job", "x").id();
    String subscription = squirrel.messages().trace(id).deliveries().get(0).subscription();

    assertThat(Futures.await(inlet.skip(List.of(pullOne(inlet).receipt())))).isEmpty();
    squirrel.subscriptions().replay(subscription, Selection.of(id), true);
    assertThat(Futures.await(inlet.ack(List.of(pullOne(inlet).receipt())))).isEmpty();

    assertThat(awaitLeg(squirrel, id, DeliveryState.DELIVERED).attempts())
        .extracting(Trace.Attempt::outcome, Trace.Attempt::skipped)
        .containsExactly(tuple(Trace.Outcome.SUCCESS, true), tuple(Trace.Outcome.SUCCESS, null));
  }

  @Test
  void aDeadLetterIsListedGroupedAndRedriven() {
    String id = squirrel.publish("job", "x").id();
    Futures.await(inlet.reject(List.of(pullOne(inlet).receipt()), "poison"));

    assertThat(subscriptions.deliveries("work", DeliveryState.DEAD, Paging.FIRST).items())
        .extracting(DeliverySummary::messageId, DeliverySummary::deadReason)
        .containsExactly(tuple(id, DeadReason.REJECTED));
    assertThat(subscriptions.deadGroups("work"))
        .containsExactly(new DeadGroup(DeadReason.REJECTED, "poison", 1));
    assertThat(subscriptions.redrive("work", Selection.everything().asDryRun())).isOne();
    assertThat(subscriptions.redrive("work", Selection.of())).isZero();
    assertThat(subscriptions.redrive("work", Selection.of(id))).isOne();
    assertThat(pullOne(inlet).attempt()).isOne();
  }

  @Test
  void aWaitingRetryIsSentNowDiscardedAndReplayed() {
    String id = squirrel.publish("job", "x").id();
    Futures.await(inlet.nack(List.of(pullOne(inlet).receipt()), HOUR, null));

    assertThat(subscriptions.retryNow("work", Selection.where(null, null, "#"))).isOne();
    assertThat(subscriptions.discard("work", DeliveryState.PENDING, Selection.of(id))).isOne();
    assertThat(subscriptions.replay("work", Selection.everything(), false)).isZero();
    assertThat(subscriptions.replay("work", Selection.everything(), true)).isOne();
    assertThat(pullOne(inlet).message().id()).isEqualTo(id);
  }

  @Test
  void aPausedSubscriptionCollects() {
    assertThat(subscriptions.pause("work").paused()).isTrue();
    squirrel.publish("job", "x");

    assertThat(Futures.await(inlet.pull(Inlet.Request.DEFAULT))).isEmpty();
    eventually().until(() -> squirrel.overview().pending() == 1);
    assertThat(subscriptions.resume("work").paused()).isFalse();
    assertThat(texts(take(inlet, 1))).containsExactly("x");
  }

  @Test
  void aTestMessageReachesOneSubscriptionWhateverItsTopic() {
    String id = subscriptions.test("work", Envelope.builder("other", Body.text("x")).build()).id();

    assertThat(pullOne(inlet).message().id()).isEqualTo(id);
    assertThat(subscriptions.matching("job", null)).containsExactly("work");
    assertThat(subscriptions.matching("other", "acme")).isEmpty();
  }

  @Test
  void aMissingSubscriptionIsReportedThroughTheFuture() {
    var pull = squirrel.inlet("missing").pull(Inlet.Request.DEFAULT);
    assertRefused(404, () -> Futures.await(pull));
  }

  @Test
  void aPushPassesTheVerifierWithEitherSecretAfterARotation() {
    try (Receiver receiver = Receiver.start()) {
      var settings = SubscriptionSettings.builder(TargetSettings.http(receiver.url()), "hook");
      String old = subscriptions.put("hooks", settings.build()).secret();
      String fresh = subscriptions.rotateSecret("hooks", HOUR).secret();
      squirrel.publish("hook", Order.SAMPLE);

      var push = receiver.await(1).get(0);
      assertThat(fresh).isNotEqualTo(old);
      new PushVerifier(old).verify(push::header, push.bytes());
      new PushVerifier(fresh).verify(push::header, push.bytes());
      assertRefused(401, () -> new PushVerifier(fresh).verify(push::header, new byte[1]));
    }
  }
}
