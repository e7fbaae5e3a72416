package dev.squirrelmq.chaos.system;

import dev.squirrelmq.chaos.history.Recorder;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.Cleanup;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.TcpProxy;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** One node, with a proxy in front of it and a wall clock that can be stepped. */
public final class Member implements AutoCloseable {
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

  void restart() {
    Supervisor.insistOn(
        () -> {
          node.stop();
          clearFaketime();
          node.restart();
        });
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
    clearFaketime();
  }

  /** Left behind, these would fail a later faketime that gets the same process id. */
  private void clearFaketime() {
    for (String prefix : List.of("faketime_shm_", "sem.faketime_sem_")) {
      new File("/dev/shm", prefix + node.process().pid()).delete();
    }
  }
}
