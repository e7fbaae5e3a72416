package dev.squirrelmq.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Page;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InspectTest extends OnANode {
  private static final String TRICK = "a\u001b[2J\u009b\r\n\u202eb";
  private static final String ESCAPED = "a\\u001b[2J\\u009b\\r\\n\\u202eb";

  @Test
  void tailTakesNothingFromOthersAndLeavesNothingBehind() {
    subscribe("worker", "order.#");
    Shell.Run tail = shell.start("tail", "order.#").awaitText("Watching");

    squirrel.publish("other", "unseen");
    String id = squirrel.publish("order.add", TRICK).id();

    tail.awaitText(id + "  order.add  " + ESCAPED);
    assertThat(tail.stop()).isZero();
    assertThat(tail.out()).hasLineCount(1);
    assertThat(pull("worker")).extracting(it -> it.message().id()).containsExactly(id);
    assertThat(Page.all(squirrel.subscriptions()::list))
        .extracting(Subscription::name)
        .containsExactly("worker");
  }

  @Test
  void tailSatisfiesNoMandatoryPublish() {
    squirrel.publish("order.add", "earlier");
    Shell.Run tail = shell.start("tail", "order.#", "-n", "2").awaitText("Watching");

    assertThatThrownBy(() -> squirrel.publish("order.add", "refused", it -> it.mandatory(true)))
        .hasMessageContaining("no subscription matches");
    squirrel.publish("order.add", "now");
    squirrel.publish("order.add", "later", it -> it.delay(Duration.ofMillis(50)));

    assertThat(tail.exitCode()).isZero();
    assertThat(tail.out().lines())
        .satisfiesExactly(
            line -> assertThat(line).endsWith("now"), line -> assertThat(line).endsWith("later"));
  }

  @Test
  void tailShowsABurstOfManyPagesWholeAndInOrder() {
    Shell.Run tail = shell.start("tail", "t0", "t1", "-n", "160").awaitText("Watching");

    squirrel.publishAll(
        IntStream.range(0, 240)
            .mapToObj(n -> Envelope.builder("t" + n % 3, Body.text("" + n)).build())
            .toList());

    assertThat(tail.exitCode()).isZero();
    assertThat(tail.out().lines().map(line -> Integer.valueOf(line.replaceAll(".* ", ""))))
        .isEqualTo(IntStream.range(0, 240).filter(n -> n % 3 < 2).boxed().toList());
  }

  @Test
  void tailPrintsJsonThatReadsBackExactly() throws IOException {
    Shell.Run tail = shell.start("tail", "#", "--json", "--count", "1").awaitText("Watching");

    squirrel.publish("t", TRICK);

    assertThat(tail.exitCode()).isZero();
    assertThat(tail.out().strip()).matches("[ -~]+");
    assertThat(Json.mapper().readTree(tail.out()).get("body").asText()).isEqualTo(TRICK);
  }

  @Test
  void aDeadLetterIsFoundTracedAndRedriven() throws IOException {
    subscribe("worker", "#");
    String id = squirrel.publish("t", TRICK, message -> message.header("note", TRICK)).id();
    squirrel
        .inlet("worker")
        .reject(List.of(pull("worker").get(0).receipt()), "no \u202estock")
        .join();
    await()
        .atMost(Shell.PATIENCE)
        .until(() -> squirrel.subscriptions().get("worker").stats().dead() == 1);
    Path saved = folder.resolve("body");

    assertThat(shell.ok("dead-letters")).containsPattern("worker +1 +rejected +no .u202estock");
    assertThat(shell.ok("dead-letters", "list", "worker")).contains(id);
    assertThat(shell.ok("messages", "--state", "ROUTED")).contains(id, "worker dead");
    assertThat(shell.ok("trace", id, "--body", "--save", saved))
        .contains("worker: dead, rejected", "failure", ESCAPED)
        .doesNotContain("\u001b", "\u009b", "\u202e");
    assertThat(Files.readString(saved)).isEqualTo(TRICK);
    assertThat(shell.fails(2, "dead-letters", "redrive", "worker")).contains("--all");
    assertThat(shell.ok("dead-letters", "discard", "worker", "--all", "--dry-run"))
        .contains("1 would be discarded");
    assertThat(shell.json("dead-letters", "redrive", "worker", id).get("count").asInt()).isOne();
    assertThat(pull("worker")).hasSize(1);
  }

  @Test
  void aMessageIsFoundByItsTextAndErasedAfterAQuestion() {
    subscribe("worker", "#");
    String id = squirrel.publish("t", "order 4711").id();
    String other = squirrel.publish("t", "order 4712").id();

    assertThat(shell.ok("messages", "--contains", "ORDER 4711")).contains(id).doesNotContain(other);
    assertThat(shell.json("messages", "--delivery", "pending", "--contains", "order")).hasSize(2);
    assertThat(shell.ok("messages", "--delivery", "handed-off")).isEmpty();
    Shell.Run limited = shell.start("messages", "--contains", "order", "--limit", "1");
    assertThat(limited.exitCode()).isZero();
    assertThat(limited.err()).containsPattern("back to 20.*--limit");

    assertThat(shell.fails(2, "erase", "--topic", "#")).contains("--tenant");
    assertThat(shell.ok("erase", "--contains", "order", "--dry-run")).contains("2 would be erased");
    Shell.Run declined = shell.piping("n\n").start("erase", "--contains", "4711");
    assertThat(declined.exitCode()).isNotZero();
    assertThat(declined.err()).contains("Erase 1 message?");
    assertThat(shell.piping("y\n").ok("erase", "--contains", "4711")).contains("1 erased");
    assertThat(shell.json("erase", id, other, "--yes").get("count").asInt()).isOne();
    assertThat(shell.ok("trace", id, "--body"))
        .containsPattern("Body +erased")
        .contains("discarded by erasure");
  }

  @Test
  void aTraceShowsThatTheReceiverSkippedTheMessage() {
    subscribe("worker", "#");
    String id = squirrel.publish("t", "x").id();
    squirrel.inlet("worker").skip(List.of(pull("worker").get(0).receipt())).join();

    assertThat(shell.ok("trace", id))
        .contains("skipped (handled before)")
        .doesNotContain("success");
  }

  @Test
  void scheduledMessagesAreListedMovedAndCancelled() {
    String first = squirrel.publish("a", "x", message -> message.delay(Duration.ofDays(1))).id();
    String second = squirrel.publish("b", "x", message -> message.delay(Duration.ofDays(1))).id();
    String later = Instant.now().plus(Duration.ofDays(9)).toString().substring(0, 19) + "Z";

    shell.ok("scheduled", "reschedule", first, "--deliver-at", later);
    Shell.Run limited = shell.start("scheduled", "list", "--limit", "1");
    assertThat(limited.exitCode()).isZero();
    shell.ok("scheduled", "cancel", second);

    assertThat(limited.out()).contains(second).doesNotContain(first);
    assertThat(limited.err()).contains("--limit");
    assertThat(shell.ok("scheduled")).contains(first + "  " + later).doesNotContain(second);
  }

  @Test
  void columnsLineUpBesideWideCharacters() {
    assertThat(
            new TextTable<String>()
                .column("A", it -> it)
                .column("B", it -> null)
                .lines(List.of("订单", "abc")))
        .containsExactly("A     B", "订单  -", "abc   -");
  }
}
