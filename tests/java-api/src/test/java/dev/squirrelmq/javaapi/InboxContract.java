package dev.squirrelmq.javaapi;

import static dev.squirrelmq.javaapi.Fixture.NODE;
import static dev.squirrelmq.javaapi.Fixture.newApp;
import static dev.squirrelmq.javaapi.Fixture.pullOne;
import static dev.squirrelmq.javaapi.Fixture.pulling;
import static dev.squirrelmq.javaapi.Fixture.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Erasure;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.client.ForwardingSquirrel;
import dev.squirrelmq.client.inbox.RedisInbox;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** What both inboxes promise. One test at a time, since cleaning up sees everyone's marks. */
@Execution(ExecutionMode.SAME_THREAD)
abstract class InboxContract {
  final String name = newApp();
  final Squirrel squirrel = NODE.inApp(name);
  final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  final AtomicInteger runs = new AtomicInteger();
  final Gate gate = new Gate();

  /** What someone else does when the inbox has listed the open deliveries of this test. */
  private final AtomicReference<Runnable> duringCleanUp = new AtomicReference<>(() -> {});

  /** The inbox's way to Squirrel. */
  final Squirrel asked =
      new ForwardingSquirrel(squirrel) {
        @Override
        public Subscriptions subscriptions() {
          InvocationHandler calls =
              (proxy, method, arguments) -> {
                if (method.getName().equals("replay") && arguments[0].equals(name)) {
                  duringCleanUp.getAndSet(() -> {}).run();
                }
                return ReflectionSupport.invokeMethod(method, super.subscriptions(), arguments);
              };
          return (Subscriptions)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(), new Class<?>[] {Subscriptions.class}, calls);
        }
      };

  abstract boolean once(String subscription, String id, RedisInbox.Work work) throws Exception;

  abstract void cleanUp();

  boolean count(String subscription, String id) throws Exception {
    return once(subscription, id, runs::incrementAndGet);
  }

  @Test
  void aRepeatIsSkippedForItsOwnSubscriptionOnly() throws Exception {
    assertThat(count(name, "a😀")).isTrue();
    assertThat(count(name, "a😀")).isFalse();
    assertThat(count(name, "A😀")).isTrue();
    assertThat(count(name + "-other", "a😀")).isTrue();
    assertThat(runs).hasValue(3);
  }

  @Test
  void aFailureLeavesNoMark() throws Exception {
    assertThatThrownBy(
            () ->
                once(
                    name,
                    "1",
                    () -> {
                      throw new IOException("disk");
                    }))
        .isInstanceOf(IOException.class);
    assertThat(count(name, "1")).isTrue();
  }

  @Test
  void copiesThatRaceRunOnce() throws Exception {
    List<Boolean> ran = Threads.race(6, () -> once(name, "1", () -> Thread.sleep(100)));
    assertThat(ran).containsOnlyOnce(true);
  }

  @Test
  void aCopyThatArrivesDuringWorkThatThenFailsIsNotSkipped() throws Exception {
    Future<Boolean> first =
        Threads.start(
            () ->
                once(
                    name,
                    "1",
                    () -> {
                      gate.pass();
                      throw new IOException("disk");
                    }));
    gate.awaitArrivals(1);
    Future<Boolean> second = Threads.start(() -> count(name, "1"));
    Wait.sleep(Duration.ofMillis(200));
    assertThat(runs).hasValue(0);

    gate.open();

    assertThatThrownBy(first::get).hasCauseInstanceOf(IOException.class);
    assertThat(second.get()).isTrue();
  }

  @Test
  void marksAreCleanedUpUnlessTheirDeliveryCanStillComeBack() throws Exception {
    squirrel.subscriptions().put(name, pulling("a").build());
    Inlet inlet = squirrel.inlet(name);
    String delivered = squirrel.publish("a", "x").id();
    String gone = squirrel.publish("a", "x").id();
    take(inlet, 2);
    squirrel.messages().erase(Erasure.of(gone));
    String foreign = "9".repeat(19);
    String dead = squirrel.publish("a", "x").id();
    Futures.await(inlet.reject(List.of(pullOne(inlet).receipt()), null));
    String pending = squirrel.publish("a", "x").id();
    for (String id : List.of(delivered, gone, foreign, dead, pending)) {
      count(name, id);
    }
    count("no such subscription " + name, "1");

    cleanUpAfter(Duration.ofDays(13));
    assertThat(count(name, gone)).isFalse();

    cleanUpAfter(Duration.ofDays(100));
    assertThat(count(name, dead)).isFalse();
    assertThat(count(name, pending)).isFalse();
    assertThat(count(name, delivered)).as("a replay can bring it back").isFalse();
    assertThat(count(name, gone)).isTrue();
    assertThat(count(name, foreign)).isTrue();
    assertThat(count("no such subscription " + name, "1")).isTrue();
  }

  @Test
  void aMarkOutlastsAReplayThatBeginsDuringTheCleanUp() throws Exception {
    squirrel.subscriptions().put(name, pulling("a").build());
    String id = squirrel.publish("a", "x").id();
    take(squirrel.inlet(name), 1);
    count(name, id);
    duringCleanUp.set(() -> squirrel.subscriptions().replay(name, Selection.of(id), true));

    cleanUpAfter(Duration.ofDays(100));

    assertThat(pullOne(squirrel.inlet(name)).message().id()).isEqualTo(id);
    assertThat(count(name, id)).isFalse();
  }

  private void cleanUpAfter(Duration time) {
    now.set(now.get().plus(time));
    cleanUp();
  }
}
