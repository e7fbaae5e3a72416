package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs command lines in this JVM, each with an environment and streams of its own. */
record Shell(Map<String, String> environment, String input) {
  static final Shell BARE = new Shell(Map.of(), "");
  static final Duration PATIENCE = Duration.ofSeconds(60);

  Shell with(String variable, Object value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(variable, value.toString());
    return new Shell(more, input);
  }

  Shell piping(String text) {
    return new Shell(environment, text);
  }

  Run start(Object... args) {
    return new Run(this, Stream.of(args).map(Object::toString).toArray(String[]::new));
  }

  /** The output of a command that must succeed. */
  String ok(Object... args) {
    Run run = start(args);
    assertThat(run.exitCode()).as(run.err()).isZero();
    return run.out();
  }

  JsonNode json(Object... args) {
    try {
      return Json.mapper()
          .readTree(ok(Stream.concat(Stream.of(args), Stream.of("--json")).toArray()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The one line of a command that must fail with that code. */
  String fails(int exitCode, Object... args) {
    Run run = start(args);
    assertThat(run.exitCode()).as(run.out() + run.err()).isEqualTo(exitCode);
    assertThat(run.err()).hasLineCount(1).startsWith("squirrel: ");
    return run.err();
  }

  /** A command that has been started. */
  static final class Run {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final CompletableFuture<Runnable> signalHandler = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode;

    private Run(Shell shell, String[] args) {
      Terminal terminal =
          new Terminal(
              new ByteArrayInputStream(shell.input().getBytes(UTF_8)),
              out,
              err,
              shell.environment(),
              false,
              signalHandler::complete);
      exitCode =
          CompletableFuture.supplyAsync(
                  () -> SquirrelCommand.run(terminal, args), work -> new Thread(work).start())
              .orTimeout(2 * PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    String out() {
      return out.toString(UTF_8);
    }

    String err() {
      return err.toString(UTF_8);
    }

    int exitCode() {
      return exitCode.join();
    }

    Run awaitText(String text) {
      await().atMost(PATIENCE).until(() -> (out() + err()).contains(text) || exitCode.isDone());
      assertThat(out() + err()).contains(text);
      return this;
    }

    /** What Ctrl-C does. */
    int stop() {
      signalHandler.join().run();
      return exitCode();
    }
  }
}
