package dev.squirrelmq.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A JVM's compiler threads. While they work, they take up to half of a machine with two cores. */
final class Compilers {
  private static final double QUIET_SHARE = 0.08;

  private final List<Path> threads;
  private long lookedAt = System.nanoTime();
  private long usedBefore;

  Compilers(long pid) {
    try (Stream<Path> all = Files.list(Path.of("/proc", Long.toString(pid), "task"))) {
      threads = all.filter(thread -> read(thread, "comm").contains("CompilerThre")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    usedBefore = used().toNanos();
  }

  /** Whether they have taken next to nothing of a core since the last look. */
  boolean wereQuiet() {
    long now = System.nanoTime();
    long used = used().toNanos();
    boolean quiet = (double) (used - usedBefore) < QUIET_SHARE * (double) (now - lookedAt);
    lookedAt = now;
    usedBefore = used;
    return quiet;
  }

  /** Their processor time since the JVM started. */
  Duration used() {
    return Duration.ofNanos(
        threads.stream()
            .map(thread -> read(thread, "schedstat"))
            .filter(figures -> !figures.isEmpty())
            .mapToLong(figures -> Long.parseLong(figures.substring(0, figures.indexOf(' '))))
            .sum());
  }

  private static String read(Path thread, String file) {
    try {
      return Files.readString(thread.resolve(file));
    } catch (IOException ended) {
      return "";
    }
  }
}
