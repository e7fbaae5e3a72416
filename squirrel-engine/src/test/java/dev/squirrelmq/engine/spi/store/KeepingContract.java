package dev.squirrelmq.engine.spi.store;

import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static java.time.Duration.ofDays;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An app's retention and a client key's keepFor, on any store. */
public abstract class KeepingContract extends RiggedContract {
  private static final Key.Settings PARTNER = Key.Settings.client(List.of(), List.of("#"));

  @BeforeEach
  void subscribeAPartner() {
    squirrel.keys().put("acme", PARTNER);
    subscribe("partner", "t", "acme");
  }

  @Test
  void whatAPartnerLeavesPendingOrDeadIsDiscardedAfterFourteenDaysAndThenRemoved() {
    String dead = squirrel.publish("t", "dead").id();
    reject();
    String pending = squirrel.publish("t", "pending").id();

    moveAndSweep(ofDays(13));
    assertThat(backlog()).containsExactly(1L, 1L);

    rig.move(ofDays(1));
    awaitDiscarded(dead, pending);
    assertThat(leg(dead).attempts()).hasSize(1);
    assertThat(backlog()).containsExactly(0L, 0L);

    rig.move(ofDays(8));
    eventually(() -> assertThat(kept(squirrel)).isEmpty());
  }

  @Test
  void theBacklogsOfTheAdminAndOfOwnersStay() {
    squirrel.keys().put("service", Key.Settings.owner());
    subscribe("admins", "t", Key.ADMIN);
    subscribe("services", "t", "service");
    String id = squirrel.publish("t", "x").id();

    moveAndSweep(ofDays(400));

    assertThat(squirrel.messages().trace(id).deliveries())
        .extracting(leg -> leg.subscription() + " " + leg.state())
        .containsExactly("admins PENDING", "partner DISCARDED", "services PENDING");
  }

  @Test
  void neitherDyingNorARedriveStartsTheTimeAnew() {
    String id = squirrel.publish("t", "x").id();
    rig.move(ofDays(13));
    reject();
    squirrel.subscriptions().redrive("partner", Selection.everything());

    rig.move(ofDays(1));

    awaitDiscarded(id);
  }

  @Test
  void theTimeCountsFromWhenAMessageFellDueOrWasReplayed() {
    setRetention(App.DEFAULT, ofDays(365));
    String replayed = squirrel.publish("old", "x").id();
    String delayed = squirrel.publish("t", "x", message -> message.delay(ofDays(30))).id();
    rig.move(ofDays(30));
    eventually(() -> assertThat(backlog()).containsExactly(1L, 0L));
    subscribe("late", "old", "acme");
    squirrel.subscriptions().replay("late", Selection.everything(), false);

    moveAndSweep(ofDays(13));
    assertThat(List.of(leg(replayed).state(), leg(delayed).state()))
        .containsOnly(DeliveryState.PENDING);
    rig.move(ofDays(1));
    awaitDiscarded(replayed, delayed);

    squirrel.subscriptions().replay("late", Selection.everything(), true);
    moveAndSweep(ofDays(13));
    assertThat(leg(replayed).state()).isEqualTo(DeliveryState.PENDING);
    assertThat(leg(replayed).discardReason()).isNull();
  }

  @Test
  void aPartnerCannotKeepAMessageForEverByReplayingIt() {
    setRetention(App.DEFAULT, ofDays(30));
    String token =
        requireNonNull(squirrel.keys().put("beta", PARTNER.withKeepFor(ofDays(2))).token());
    Squirrel beta = Futures.await(rig.engine().authenticate(token, null));
    String id = squirrel.publish("old", "x").id();
    subscribe("first", "old", "beta");
    subscribe("second", "old", "beta");

    moveAndSweep(ofDays(29));
    assertThat(beta.subscriptions().replay("first", Selection.everything(), true)).isOne();
    rig.move(ofDays(3));
    awaitDiscarded(id);

    assertThat(beta.subscriptions().replay("first", Selection.everything(), true)).isZero();
    assertThat(beta.subscriptions().replay("second", Selection.everything(), true)).isZero();
    assertThat(squirrel.subscriptions().replay("first", Selection.everything(), true)).isOne();
  }

  @Test
  void aChangedKeepForAppliesToWhatIsStoredAndOutlastsItsKey() {
    String id = squirrel.publish("t", "x").id();
    squirrel.keys().put("acme", PARTNER.withKeepFor(ofDays(30)));
    squirrel.keys().delete("acme");
    squirrel.keys().put("acme", PARTNER.withKeepFor(ofDays(1)));
    rig.restart();
    squirrel = rig.engine().admin(App.DEFAULT);

    moveAndSweep(ofDays(29));
    assertThat(leg(id).state()).isEqualTo(DeliveryState.PENDING);

    rig.move(ofDays(1));
    awaitDiscarded(id);
  }

  @Test
  void discardingADeadLetterLetsTheNextWithItsOrderKeyGo() {
    String first = squirrel.publish("t", "first", message -> message.orderKey("k")).id();
    reject();
    rig.move(ofDays(10));
    squirrel.publish("t", "second", message -> message.orderKey("k"));
    assertThat(pull()).isEmpty();

    rig.move(ofDays(4));

    awaitDiscarded(first);
    assertThat(pull()).extracting(next -> next.message().body().asText()).containsExactly("second");
  }

  @Test
  void aLargeBacklogIsDiscardedAlsoBehindManyThatMustStay() {
    Envelope.Builder envelope = Envelope.builder("t", Body.text("x")).orderKey("k");
    Envelope atOnce = envelope.build();
    squirrel.publishAll(Collections.nCopies(600, envelope.delay(ofDays(300)).build()));
    squirrel.publishAll(Collections.nCopies(1000, atOnce));
    squirrel.keys().put("acme", PARTNER.withKeepFor(ofDays(301)));
    rig.move(ofDays(300));
    eventually(() -> assertThat(backlog()).containsExactly(1600L, 0L));
    rig.move(ofDays(1));

    eventually(
        () -> {
          rig.move(Duration.ofSeconds(30));
          assertThat(backlog()).containsExactly(600L, 0L);
        });
    assertThat(pull()).hasSize(1);
  }

  @Test
  void anAppsRetentionReplacesTheNodesInBothDirectionsWithoutARestart() {
    String brief = rig.newApp();
    String lasting = rig.newApp();
    List<Squirrel> apps = List.of(rig.engine().admin(brief), squirrel, rig.engine().admin(lasting));
    apps.forEach(app -> app.publish("unheard", "x"));
    setRetention(brief, Duration.ofHours(1));
    setRetention(lasting, ofDays(30));

    moveAndSweep(ofDays(1));
    assertThat(apps).extracting(app -> kept(app).size()).containsExactly(0, 1, 1);

    moveAndSweep(ofDays(28));
    assertThat(apps).extracting(app -> kept(app).size()).containsExactly(0, 0, 1);

    squirrel.apps().put(lasting, App.Settings.UNLIMITED);
    rig.move(Duration.ofMinutes(1));
    eventually(() -> assertThat(kept(apps.get(2))).isEmpty());
  }

  private void moveAndSweep(Duration by) {
    rig.move(by);
    rig.awaitSweep();
  }

  private void setRetention(String app, Duration retention) {
    squirrel.apps().put(app, new App.Settings(null, null, null, retention));
  }

  private void subscribe(String name, String topic, String owner) {
    squirrel
        .subscriptions()
        .put(name, SubscriptionSettings.builder(TargetSettings.pull(), topic).owner(owner).build());
  }

  private List<Delivery> pull() {
    return Futures.await(
        squirrel.inlet("partner").pull(new Inlet.Request(10, Duration.ZERO, Duration.ofHours(1))));
  }

  private void reject() {
    Futures.await(squirrel.inlet("partner").reject(List.of(pull().get(0).receipt()), "no"));
  }

  private List<Long> backlog() {
    Subscription.Stats stats = squirrel.subscriptions().get("partner").stats();
    return List.of(stats.pending(), stats.dead());
  }

  private Trace.Leg leg(String id) {
    return squirrel.messages().trace(id).deliveries().get(0);
  }

  private void awaitDiscarded(String... ids) {
    eventually(
        () ->
            assertThat(ids)
                .extracting(id -> leg(id).state() + " by " + leg(id).discardReason())
                .containsOnly("DISCARDED by keepFor"));
  }

  private static List<Trace> kept(Squirrel app) {
    return app.messages().list(MessageQuery.ALL, Paging.FIRST).items();
  }
}
