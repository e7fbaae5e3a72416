package dev.squirrelmq.chaos.system;

import dev.squirrelmq.chaos.history.Recorder;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Cleanup;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;

/** One node, with a proxy in front of it and a wall clock that can be stepped. */
public final class Member implements AutoCloseable {
  private static final int START_TRIES = 60;

  final NodeProcess node;
  final TcpProxy front;

  private final Path clockFile = Cleanup.temporaryFolder("clock").resolve("offset");
  private final Recorder recorder;

  Member(NodeProcess.Builder builder, Recorder recorder) {
    this.recorder = recorder;
    stepClock(0);
    var library = new ProcessBuilder("faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD");
    node =
        builder
            .environment("LD_PRELOAD", ChildProcess.run(library).strip())
            .environment("FAKETIME_TIMESTAMP_FILE", clockFile.toString())
            .environment("FAKETIME_CACHE_DURATION", "0")
            .environment("FAKETIME_DONT_FAKE_MONOTONIC", "1")
            // Left on, this work-around makes the JVM's timed waits return at once.
            .environment("FAKETIME_FORCE_MONOTONIC_FIX", "0")
            .jvmOptions("-XX:+ExitOnOutOfMemoryError")
            .launch();
    front = TcpProxy.to(node.port());
  }

  /** The URL that clients use, through the proxy. */
  public String url() {
    return front.url();
  }

  /** The admin's way in, past the proxy. */
  public Api admin() {
    return node.admin();
  }

  public String log() {
    return node.log();
  }

  /** Takes effect within a second. */
  void stepClock(long seconds) {
    try {
      Path next = Files.writeString(clockFile.resolveSibling("next"), "%+d\n".formatted(seconds));
      Files.move(next, clockFile, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts it again, as a supervisor would: a node does not start while its store is away. */
  void restart() {
    for (int tries = 1; ; tries++) {
      try {
        node.restart();
        return;
      } catch (AssertionError refused) {
        if (tries == START_TRIES || node.process().isAlive()) {
          throw refused;
        }
        Wait.sleep(Duration.ofMillis(500));
      }
    }
  }

  /** Reports and restarts a node that ended though no fault ended it. */
  void requireAlive() {
    if (!node.process().isAlive()) {
      recorder.surprise("a node ended by itself, with status " + node.process().awaitExit());
      restart();
    }
  }

  @Override
  public void close() {
    front.close();
    node.close();
  }
}
