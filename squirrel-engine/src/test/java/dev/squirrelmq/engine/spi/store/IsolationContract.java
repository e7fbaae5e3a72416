package dev.squirrelmq.engine.spi.store;

import static dev.squirrelmq.engine.spi.store.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Published;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** Large work is done in small steps, and work that is not needed is not done. */
public abstract class IsolationContract extends RiggedContract {
  private static final int SUBSCRIPTIONS = 25;
  private static final int BATCH = 400;

  @Test
  void anotherAppsPublishIsStoredInTheMiddleOfAWideFanOut() {
    subscribeMany();
    Squirrel other = rig.engine().admin(rig.newApp());
    AtomicReference<CompletableFuture<Published>> bystander = new AtomicReference<>();
    List<Long> publishedDuringFanOut = new CopyOnWriteArrayList<>();
    rig.writing =
        (store, work) -> {
          Object result = store.write(work);
          if (fanOut() != null) {
            if (bystander.get() == null) {
              bystander.set(other.publishAsync("t", "x"));
            }
            publishedDuringFanOut.add(other.overview().published());
          }
          return result;
        };

    squirrel.publishAll(batch("t", BATCH, null));

    assertThat(publishedDuringFanOut).startsWith(0L, 1L);
    assertEachSubscriptionHas(BATCH);
  }

  @Test
  void aWideFanOutThatIsCutShortIsFinishedAfterARestartAndIsNotOvertaken() {
    subscribeMany();
    failWritesWhile(() -> fanOut() != null && fanOut().afterSubscriptionId() > 0);
    Envelope ordered = Envelope.builder("t", Body.text("x")).orderKey("k").build();
    List<Published> stored = squirrel.publishAll(Collections.nCopies(BATCH, ordered));
    assertThat(squirrel.overview().pending()).isBetween(1L, (long) BATCH * SUBSCRIPTIONS - 1);

    rig.restart();
    rig.writing = Store::write;
    squirrel = rig.engine().admin(App.DEFAULT);
    squirrel.publishAll(List.of(ordered));

    assertEachSubscriptionHas(BATCH + 1);
    assertThat(pull("s" + (SUBSCRIPTIONS - 1)))
        .extracting(delivery -> delivery.message().id())
        .containsExactly(stored.get(0).id());
  }

  @Test
  void declaringAnUnchangedSubscriptionDoesNotReadItsBacklog() {
    squirrel.subscriptions().declare("s", pulled("t").build());
    squirrel.publish("t", "x");
    SubscriptionSettings changed = pulled("t").onDead(SubscriptionSettings.OnDead.SKIP).build();
    squirrel.subscriptions().declare("s", changed);
    List<String> calls = new CopyOnWriteArrayList<>();
    rig.reading =
        tables ->
            WatchedTables.of(
                tables,
                (call, result) -> {
                  calls.add(call);
                  return result;
                });

    squirrel.subscriptions().declare("s", changed);

    assertThat(calls)
        .isNotEmpty()
        .doesNotContain("pending.ids", "pending.inStages", "finished.ids");
  }

  @Test
  void repeatingAChangeThatWasCutShortFreesWhatItShould() {
    SubscriptionSettings.Builder settings = pulled("t");
    squirrel.subscriptions().put("s", settings.onDead(SubscriptionSettings.OnDead.BLOCK).build());
    squirrel.publish("t", "dies", message -> message.orderKey("k"));
    Futures.await(squirrel.inlet("s").reject(List.of(pull("s").get(0).receipt()), "no"));
    squirrel.publish("t", "waits", message -> message.orderKey("k"));
    SubscriptionSettings skipping = settings.onDead(SubscriptionSettings.OnDead.SKIP).build();
    long before = configVersion();
    failWritesWhile(() -> configVersion() != before);
    assertThatThrownBy(() -> squirrel.subscriptions().put("s", skipping))
        .isInstanceOf(SquirrelException.Unavailable.class);
    rig.writing = Store::write;
    assertThat(pull("s")).isEmpty();

    squirrel.subscriptions().put("s", skipping);

    assertThat(pull("s"))
        .extracting(delivery -> delivery.message().body().asText())
        .containsExactly("waits");
  }

  @Test
  void replayingARareTopicReadsNoOtherMessage() {
    squirrel.publish("rare.one", "x");
    squirrel.publishAll(batch("common", 600, null));
    squirrel.publish("rare.two", "x");
    squirrel.subscriptions().put("narrow", pulled("rare.*").build());
    squirrel.subscriptions().put("wide", pulled("#").build());
    AtomicInteger messagesRead = new AtomicInteger();
    rig.reading =
        tables ->
            WatchedTables.of(
                tables,
                (call, result) -> {
                  if (call.equals("messages.byId")) {
                    messagesRead.addAndGet(((Map<?, ?>) result).size());
                  }
                  return result;
                });

    Selection oneTopic = new Selection(null, false, null, null, "rare.two", null, false);
    assertThat(squirrel.subscriptions().replay("narrow", Selection.everything(), false))
        .isEqualTo(2);
    assertThat(squirrel.subscriptions().replay("wide", oneTopic, false)).isOne();

    assertThat(messagesRead).hasValue(3);
  }

  @Test
  void aDelayOnAnotherTopicOvertakesABurstUnlessItsOrderKeyIsInTheBurst() {
    squirrel.subscriptions().put("all", pulled("#").build());
    Duration burstDelay = Duration.ofSeconds(10);
    Duration delay = burstDelay.plusSeconds(1);
    squirrel.publishAll(batch("burst", 1000, burstDelay));
    squirrel.publishAll(batch("burst", 500, burstDelay));
    squirrel.publish("burst", "x", message -> message.delay(burstDelay).orderKey("shared"));
    List<Published> later =
        List.of(
            squirrel.publish("other", "x", message -> message.delay(delay)),
            squirrel.publish("other", "x", message -> message.delay(delay).orderKey("own")),
            squirrel.publish("other", "x", message -> message.delay(delay).orderKey("shared")),
            squirrel.publish("burst", "x", message -> message.delay(delay)));
    failWritesWhile(() -> squirrel.overview().pending() > 0);

    rig.move(delay);

    eventually(() -> assertThat(squirrel.overview().pending()).isPositive());
    assertThat(later)
        .extracting(message -> squirrel.messages().trace(message.id()).state())
        .containsExactly(
            MessageState.ROUTED,
            MessageState.ROUTED,
            MessageState.SCHEDULED,
            MessageState.SCHEDULED);
    rig.writing = Store::write;
    eventually(() -> assertThat(squirrel.overview().pending()).isEqualTo(1505));
  }

  @Test
  void aDelayOnTheTopicOfABurstOvertakesItIfItGoesToOtherSubscriptions() {
    squirrel.subscriptions().put("all", pulled("t").build());
    var urgent = new SubscriptionSettings.Filter(null, Map.of("kind", "urgent"));
    squirrel.subscriptions().put("urgent", pulled("t").filter(urgent).build());
    Duration burstDelay = Duration.ofSeconds(10);
    Duration delay = burstDelay.plusSeconds(1);
    squirrel.publishAll(batch("t", 1000, burstDelay));
    squirrel.publishAll(batch("t", 500, burstDelay));
    List<Published> later =
        List.of(
            squirrel.publish("t", "x", message -> message.delay(delay).header("kind", "urgent")),
            squirrel.publish("t", "x", message -> message.delay(delay).header("kind", "plain")));
    failWritesWhile(() -> squirrel.overview().pending() > 0);

    rig.move(delay);

    eventually(() -> assertThat(squirrel.overview().pending()).isPositive());
    assertThat(later)
        .extracting(message -> squirrel.messages().trace(message.id()).state())
        .containsExactly(MessageState.ROUTED, MessageState.SCHEDULED);
    rig.writing = Store::write;
    eventually(() -> assertThat(squirrel.overview().pending()).isEqualTo(1503));
  }

  private void failWritesWhile(BooleanSupplier condition) {
    rig.writing =
        (store, work) -> {
          if (condition.getAsBoolean()) {
            throw new StoreException("the store is away", null, true);
          }
          return store.write(work);
        };
  }

  private FanOut fanOut() {
    return appState().fanOut();
  }

  private long configVersion() {
    return appState().configVersion();
  }

  private AppState appState() {
    return rig.store().read(tables -> tables.apps().state(App.DEFAULT)).orElseThrow();
  }

  private void subscribeMany() {
    for (int i = 0; i < SUBSCRIPTIONS; i++) {
      squirrel.subscriptions().put("s" + i, pulled("t").build());
    }
  }

  private void assertEachSubscriptionHas(long pending) {
    assertThat(squirrel.subscriptions().list(Paging.FIRST).items())
        .hasSize(SUBSCRIPTIONS)
        .allSatisfy(subscription -> assertThat(subscription.stats().pending()).isEqualTo(pending));
  }

  private List<Delivery> pull(String subscription) {
    return Futures.await(
        squirrel
            .inlet(subscription)
            .pull(new Inlet.Request(10, Duration.ZERO, Duration.ofHours(1))));
  }

  private static SubscriptionSettings.Builder pulled(String pattern) {
    return SubscriptionSettings.builder(TargetSettings.pull(), pattern);
  }

  private static List<Envelope> batch(String topic, int size, Duration delay) {
    return Collections.nCopies(size, Envelope.builder(topic, Body.text("x")).delay(delay).build());
  }
}
