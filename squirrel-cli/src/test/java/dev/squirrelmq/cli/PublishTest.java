package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Key;
import dev.squirrelmq.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PublishTest extends OnANode {
  private Body published(Shell from, Object... args) {
    return squirrel.messages().body(from.json(args).get("id").asText());
  }

  @Test
  void aBodyIsSentUnchangedUnderTheTypeThatFitsIt() throws IOException {
    byte[] binary = {0, -1, 13, 10};
    Path file = Files.write(folder.resolve("binary"), binary);

    assertThat(published(shell, "publish", "t", "{\"n\": 1.10}"))
        .isEqualTo(Body.json("{\"n\": 1.10}"));
    assertThat(published(shell, "publish", "t", "[INFO] 你好")).isEqualTo(Body.text("[INFO] 你好"));
    assertThat(published(shell, "publish", "t", "@pom.xml")).isEqualTo(Body.text("@pom.xml"));
    assertThat(published(shell.piping("[1]\r\n"), "publish", "t")).isEqualTo(Body.json("[1]\r\n"));
    assertThat(published(shell, "publish", "t", "-f", file))
        .isEqualTo(Body.of(binary, Body.BINARY));
    assertThat(published(shell, "publish", "t", "{a}", "--content-type", "text/x").contentType())
        .isEqualTo("text/x");
    assertThat(shell.fails(2, "publish", "t", "{a}"))
        .contains("starts like JSON", "--content-type");
  }

  @Test
  void optionsReachTheMessage() {
    Object[] line =
        "publish t x --delay 1h --tenant acme --order-key o -H a=b=c --idempotency-key k"
            .split(" ");

    assertThat(shell.ok(line)).contains("scheduled for");
    assertThat(shell.ok(line)).contains("was published before");
    Trace trace = squirrel.messages().trace("key:k");
    assertThat(Duration.between(trace.publishedAt(), trace.deliverAt())).hasHours(1);
    assertThat(List.of(trace.tenant(), trace.orderKey())).containsExactly("acme", "o");
    assertThat(trace.headers()).containsExactly(entry("a", "b=c"));
  }

  @Test
  void refusalsHaveTheirExitCodes() {
    String token =
        squirrel.keys().put("narrow", Key.Settings.client(List.of("a"), List.of())).token();

    assertThat(shell.fails(2, "publish", "t", "x", "--delay", "5")).contains("with a unit");
    assertThat(shell.fails(2, "publish", "a..b", "x")).contains("non-empty words");
    assertThat(shell.fails(2, "publish", "t", "x", "--mandatory")).contains("subscription");
    assertThat(shell.fails(2, "pubish")).contains("did you mean", "publish");
    shell.fails(3, "publish", "b", "x", "--token", token);
    shell.fails(3, "publish", "b", "x", "--token", "wrong");
    shell.fails(4, "trace", "1");
    shell.fails(5, "scheduled", "reschedule", squirrel.publish("t", "x").id(), "--delay", "1h");
  }

  @Test
  void linesGoInOrderAndARepeatedRunAddsNothing() throws IOException {
    subscribe("all", "#");
    List<String> lines = IntStream.range(0, 2500).mapToObj(n -> "{\"n\":" + n + "}").toList();
    Path file = file("many.jsonl", String.join("\n", lines));
    Object[] line = {"publish", "t", "--jsonl", "-f", file, "--idempotency-key", "run"};

    Shell.Run run = shell.start(line);

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("Published 2500 messages: 2500 routed");
    assertThat(run.err()).contains("100%  2500/2500 messages");
    assertThat(pull("all").stream().map(it -> it.message().body().asText()).limit(10))
        .isEqualTo(lines.subList(0, 10));
    assertThat(shell.json(line).get("duplicates").asInt()).isEqualTo(2500);
    assertThat(messages()).hasSize(2500);
  }

  @Test
  void linesAreReadAsPeopleSaveThem() throws IOException {
    String text =
        "\uFEFF{\"topic\":\"订单\",\"data\":1.0}\r\n\r\n {\"topic\":\"b\",\"body\":\"é\",\"tenant\":\"own\"}\r\n";
    Path file = Files.write(folder.resolve("utf16.jsonl"), text.getBytes(UTF_16LE));

    shell.piping(text).ok("publish", "--jsonl", "--tenant", "given");
    shell.ok("publish", "--jsonl", "--tenant", "given", "--file", file);

    assertThat(messages())
        .extracting(
            it -> it.topic() + " " + it.tenant() + " " + squirrel.messages().body(it.id()).asText())
        .containsExactly("b own é", "订单 given 1.0", "b own é", "订单 given 1.0");
  }

  @Test
  void oneBadLineStopsAllOfThem() {
    String good = "{\"topic\":\"t\",\"data\":1}\n".repeat(1500);

    assertThat(
            shell
                .piping(good + "{\"topic\":\"t\",\"data\":1,\"dealy\":\"1s\"}")
                .fails(2, "publish", "--jsonl"))
        .contains("standard input:1501: unknown field \"dealy\"", "nothing was published");
    assertThat(shell.piping(good + "\n{\"a\":").fails(2, "publish", "t", "--jsonl"))
        .contains(":1502: ");
    assertThat(shell.piping("[\n1\n]").fails(2, "publish", "t", "--jsonl")).contains("no array");
    assertThat(messages()).isEmpty();
  }

  @Test
  void aLineThatTheNodeRefusesIsNamed() {
    String lines = "1\n".repeat(1001) + "\"" + "x".repeat(1 << 20) + "\"\n";

    Shell.Run run = shell.piping(lines).start("publish", "t", "--jsonl");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(":1002: ", "the lines before line 1001 were published");
    assertThat(messages()).hasSize(1000);
  }

  @Test
  void linesBeyondMaxPendingGoInSmallerBatches() {
    NODE.squirrel().apps().put(app, new App.Settings(null, 4L, null));

    shell.piping("1\n".repeat(10)).ok("publish", "t", "--jsonl");

    assertThat(messages()).hasSize(10);
  }

  @Test
  void linesWaitForARateLimit() {
    NODE.squirrel().apps().put(app, new App.Settings(250.0, null, null));

    shell.piping("1\n".repeat(1001)).ok("publish", "t", "--jsonl");

    assertThat(messages()).hasSize(1001);
  }
}
