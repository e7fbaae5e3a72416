package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.acceptance.Subscriber.Pulled;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Response;
import dev.squirrelmq.testbed.Wait;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ResourceLock(Starts.NODE)
class RestartTest {
  private static final String STORES = "dev.squirrelmq.acceptance.StoreKind#available";

  @AutoClose private final Receiver receiver = Receiver.start();

  @ParameterizedTest
  @MethodSource(STORES)
  void aCleanStopFinishesPushesAndEndsLongPollsSoNothingRepeats(StoreKind store) {
    try (NodeProcess node = store.node().start()) {
      Caller app = new Caller(node.admin());
      var gate = new Gate();
      receiver.answer(gate);
      Subscriber hook = app.subscribe("hook", receiver, "topics: ['a'], concurrency: 4");
      Subscriber quiet = app.subscribe("quiet", "topics: ['none']");
      var poll = quiet.poll();
      List<String> ids = app.publishMany(40, "a");
      receiver.await(4);
      quiet.awaitOpenPulls(1);

      node.process().signal("TERM");
      assertThat(poll.join()).isEmpty();
      gate.open();

      assertThat(node.process().awaitExit()).isIn(0, 143);
      assertThat(node.log()).doesNotContain("Exception", "ERROR");
      node.restart();
      hook.awaitField("/stats/delivered", 40);
      assertThat(receiver.ids()).containsExactlyInAnyOrderElementsOf(ids);
    }
  }

  @ParameterizedTest
  @MethodSource(STORES)
  void deliveriesThatWaitedForTheirFilterAtAKillAreScreenedAfterTheStart(StoreKind store) {
    try (NodeProcess node = store.node().start()) {
      Caller app = new Caller(node.admin());
      String slow =
          "L.all(x, L.all(y, x == y))".replace("L", Collections.nCopies(20, 1).toString());
      Subscriber work = app.subscribe("work", "filter: {when: '" + slow + " && data % 100 == 99'}");
      app.publishMany(300, "a");

      node.kill();
      node.restart();

      assertThat(work.take(3)).extracting(Pulled::body).containsExactly("99", "199", "299");
      work.awaitField("/stats/pending", 3);
    }
  }

  @ParameterizedTest
  @MethodSource(STORES)
  void afterAKillEverythingThatWasAnsweredStillHolds(StoreKind store) {
    try (NodeProcess node = store.node().start()) {
      Caller app = new Caller(node.admin()).newKey("owner", "role: 'owner', privateTargets: true");
      Subscriber work = app.subscribe("work", "topics: ['job']");
      List<String> jobs = app.publishMany(3, "job", "orderKey: 'k'");
      work.settle("ack", work.takeOne());
      Pulled leased = work.takeOne();
      receiver.answer(push -> Response.silence());
      app.subscribe("hook", receiver, "topics: ['a']");
      String repeated = app.publish("a", "x", "idempotencyKey: 'k'");
      String cancelled = app.publish("a", "x", "delay: '1h'");
      app.post("/v1/messages/" + cancelled + "/cancel").expect(200);
      Set<String> accepted = ConcurrentHashMap.newKeySet();
      accepted.add(repeated);

      killAmidPublishes(node, app, accepted);
      receiver.down();
      int unanswered = receiver.requests().size();
      receiver.answer(push -> Response.ok());
      receiver.up();
      node.restart();

      Wait.until(
          () -> receiver.ids().stream().skip(unanswered).collect(Collectors.toSet()),
          delivered -> delivered.containsAll(accepted));
      assertThat(receiver.ids()).doesNotContain(cancelled);
      assertThat(app.publish("a", "x", "idempotencyKey: 'k'")).isEqualTo(repeated);
      long newest = accepted.stream().mapToLong(Long::parseLong).max().orElseThrow();
      assertThat(Long.parseLong(app.publish("a", "x"))).isGreaterThan(newest);
      assertThat(work.pull()).isEmpty();
      work.settle("ack", leased);
      assertThat(work.takeOne().id()).isEqualTo(jobs.get(2));
    }
  }

  /** Half of the messages fall due while the node is down. */
  private static void killAmidPublishes(NodeProcess node, Caller app, Set<String> accepted) {
    Race.of(
        5,
        runner -> {
          if (runner == 0) {
            Wait.until(accepted::size, count -> count > 200);
            node.kill();
            return runner;
          }
          try {
            while (true) {
              accepted.add(app.publish("a", "x", runner % 2 == 0 ? "delay: '500ms'" : ""));
            }
          } catch (UncheckedIOException killed) {
            return runner;
          }
        });
  }
}
