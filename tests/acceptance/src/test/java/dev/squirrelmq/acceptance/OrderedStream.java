package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Publishes numbered messages under a few order keys for as long as it is open, as a careful
 * producer would: with an idempotency key, and to the other node when one does not answer.
 */
final class OrderedStream {
  private static final int KEYS = 4;

  private final Cluster cluster;
  private final List<String> ids = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> running;
  private volatile boolean open = true;

  OrderedStream(Cluster cluster) {
    this.cluster = cluster;
    running = CompletableFuture.runAsync(this::run, task -> new Thread(task).start());
  }

  /** Waits until some more have been accepted. */
  void awaitProgress() {
    int goal = ids.size() + 20;
    Wait.until(ids::size, count -> count >= goal || running.isDone());
  }

  /** Stops, and returns the ids in the order of publishing. */
  List<String> finish() {
    open = false;
    running.join();
    return List.copyOf(ids);
  }

  /** Checks that one subscription saw each key's messages in order, repeats aside. */
  void assertOrderKept(List<Request> pushes) {
    for (int key = 0; key < KEYS; key++) {
      String name = "key" + key;
      List<Integer> numbers =
          pushes.stream()
              .filter(push -> push.header("Squirrel-Order-Key").equals(name))
              .map(push -> Integer.valueOf(push.text()))
              .distinct()
              .toList();
      assertThat(numbers).isNotEmpty().isSorted();
    }
  }

  private void run() {
    for (int turn = 0; open || turn % KEYS != 0; turn++) {
      int number = ids.size();
      var envelope =
          Caller.envelope("a", "" + number)
              .put("orderKey", "key" + number % KEYS)
              .put("idempotencyKey", "" + number);
      var next = new AtomicInteger(turn / 3);
      ids.add(
          Wait.until(() -> attempt(next.getAndIncrement(), envelope), Optional::isPresent).get());
      Wait.sleep(Duration.ofMillis(50));
    }
  }

  private Optional<String> attempt(int turn, JsonNode envelope) {
    return cluster
        .node(turn)
        .admin()
        .sendAsync("POST", "/v1/messages", envelope)
        .orTimeout(3, TimeUnit.SECONDS)
        .handle((reply, noAnswer) -> Optional.ofNullable(reply))
        .join()
        .filter(reply -> reply.status() != 503)
        .map(reply -> reply.expect(202).json().get("id").asText());
  }
}
