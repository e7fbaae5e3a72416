package dev.squirrelmq.engine.spi.store;

import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.HistoryQuery;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.store.HistoryTable.Span;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The history, on any store. A line of figures is: published, delivered, failed, dead and pending.
 */
public abstract class HistoryContract extends RiggedContract {
  private static final HistoryQuery MINUTES =
      new HistoryQuery(MovableClock.START, null, ofMinutes(1), null);

  @Test
  void eachFigureIsInItsMinuteAcrossNodesRestartsRollbacksAndDeletions() {
    subscribe(squirrel, "work", "t");
    subscribe(squirrel, "other", "t");
    publish(squirrel, 3);
    squirrel.publish("unheard", "x");
    assertThat(lines(squirrel, MINUTES)).containsExactly("4 0 0 0 6");

    rig.restartAfter(ofMinutes(2));
    squirrel = rig.engine().admin(App.DEFAULT);
    rig.writing =
        (store, work) ->
            store.write(
                tables -> {
                  var unused = work.apply(tables);
                  throw new StoreException("the test rolls it back", null, false);
                });
    assertThatThrownBy(() -> publish(squirrel, 1)).isInstanceOf(SquirrelException.class);
    rig.writing = Store::write;
    publish(squirrel, 1);
    settle(squirrel, "work", true);
    settle(squirrel, "work", false);
    if (rig.store().cluster().isPresent()) {
      try (Rig peer = new Rig(clock -> database.apply(rig.clock))) {
        settle(peer.engine().admin(App.DEFAULT), "other", true);
      }
    } else {
      settle(squirrel, "other", true);
    }

    rig.move(ofMinutes(1));
    squirrel.subscriptions().redrive("work", Selection.everything());
    rig.move(ofMinutes(1));
    squirrel.subscriptions().delete("other", true, null);

    assertThat(lines(squirrel, MINUTES))
        .containsExactly("4 0 0 0 6", "0 0 0 0 6", "1 2 1 1 5", "0 0 0 0 6", "0 0 0 0 3");
    assertThat(lines(squirrel, MINUTES.withSubscription("work")))
        .containsExactly("3 0 0 0 3", "0 0 0 0 3", "1 1 1 1 2", "0 0 0 0 3", "0 0 0 0 3");
    assertThat(
            lines(
                squirrel,
                new HistoryQuery(
                    MovableClock.START,
                    MovableClock.START.plusSeconds(240),
                    Duration.ofSeconds(90),
                    null)))
        .containsExactly("4 0 0 0 6", "1 2 1 1 6");
    assertThat(lines(squirrel, new HistoryQuery(MovableClock.START, null, ofDays(1), null)))
        .containsExactly("5 2 1 1 3");
  }

  @Test
  void aSubscriptionKeepsItsHoursAndAnAppItsMinutesForAMonthAndThenAllIsRemoved() {
    subscribe(squirrel, "work", "t");
    long work =
        rig.store().read(tables -> tables.counters().of(AppRow.DEFAULT_ID)).get(0).subscriptionId();
    publish(squirrel, 1);
    rig.move(ofMinutes(61));
    publish(squirrel, 2);
    rig.move(ofDays(31));
    eventually(() -> assertThat(stored(work, Span.MINUTE)).isZero());

    HistoryQuery start =
        new HistoryQuery(
            MovableClock.START, MovableClock.START.plus(ofHours(2)), ofMinutes(30), null);
    assertThat(lines(squirrel, start))
        .containsExactly("1 0 0 0 1", "0 0 0 0 1", "2 0 0 0 3", "0 0 0 0 3");
    assertThat(lines(squirrel, start.withSubscription("work")))
        .containsExactly("1 0 0 0 1", "2 0 0 0 3");
    assertThat(squirrel.history(start.withSubscription("work")).step()).isEqualTo(ofHours(1));
    assertThatThrownBy(() -> squirrel.history(MINUTES)).hasMessageContaining("use a longer step");
    assertThat(squirrel.history(new HistoryQuery(Instant.MIN, Instant.MAX, null, null)).items())
        .hasSizeBetween(250, 360);

    rig.move(ofDays(2));
    eventually(
        () ->
            assertThat(
                    List.of(
                        stored(work, Span.HOUR),
                        stored(AppRow.DEFAULT_ID, Span.HOUR),
                        stored(AppRow.DEFAULT_ID, Span.MINUTE)))
                .containsOnly(0));
    assertThat(lines(squirrel, HistoryQuery.LAST_HOUR)).containsOnly("0 0 0 0 3");
  }

  @Test
  void aClientKeySeesOnlyItsOwnFiguresAndADeletedAppLeavesNone() {
    String name = rig.newApp();
    Squirrel admin = rig.engine().admin(name);
    String token =
        requireNonNull(
            admin.keys().put("acme", Key.Settings.client(List.of(), List.of("#"))).token());
    Squirrel partner = Futures.await(rig.engine().authenticate(token, null));
    subscribe(partner, "own", "theirs");
    subscribe(admin, "work", "t");
    publish(admin, 5);
    admin.publish("theirs", "x");

    assertThat(lines(partner, MINUTES)).containsExactly("1 0 0 0 1");
    assertThat(lines(squirrel, MINUTES)).containsExactly("0 0 0 0 0");
    assertThatThrownBy(() -> partner.history(MINUTES.withSubscription("work")))
        .isInstanceOf(SquirrelException.NotFound.class);

    long appId = rig.store().read(tables -> tables.apps().state(name)).orElseThrow().id();
    List<Long> series = new ArrayList<>(List.of(appId));
    rig.store()
        .read(tables -> tables.counters().of(appId))
        .forEach(counter -> series.add(counter.subscriptionId()));
    assertThat(series).hasSize(3).allMatch(id -> stored(id, Span.HOUR) == 1);
    squirrel.apps().delete(name, true, null);
    eventually(() -> assertThat(series).allMatch(id -> stored(id, Span.HOUR) == 0));
  }

  private int stored(long seriesId, Span span) {
    return rig.store()
        .read(tables -> tables.history().snapshots(seriesId, span, 0, Long.MAX_VALUE))
        .size();
  }

  private static void subscribe(Squirrel caller, String name, String topic) {
    caller
        .subscriptions()
        .put(name, SubscriptionSettings.builder(TargetSettings.pull(), topic).build());
  }

  private static void publish(Squirrel caller, int count) {
    caller.publishAll(Collections.nCopies(count, Envelope.builder("t", Body.text("x")).build()));
  }

  private static void settle(Squirrel caller, String subscription, boolean succeeds) {
    Inlet inlet = caller.inlet(subscription);
    List<String> receipts =
        List.of(Futures.await(inlet.pull(Inlet.Request.DEFAULT)).get(0).receipt());
    Futures.await(succeeds ? inlet.ack(receipts) : inlet.reject(receipts, "no"));
  }

  private static List<String> lines(Squirrel reader, HistoryQuery query) {
    return reader.history(query).items().stream()
        .map(
            item ->
                "%d %d %d %d %d"
                    .formatted(
                        item.published(),
                        item.delivered(),
                        item.failed(),
                        item.dead(),
                        item.pending()))
        .toList();
  }
}
