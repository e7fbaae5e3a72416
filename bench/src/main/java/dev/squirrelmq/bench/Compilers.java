package dev.squirrelmq.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A JVM's compiler threads. While they work, they take up to half of a machine with two cores. */
final class Compilers {
  private static final double QUIET_SHARE = 0.08;

  private final Path threads;

  /** Threads come and go, and one that has gone keeps its last figure. */
  private final Map<Path, Long> nanosByThread = new HashMap<>();

  private long lookedAt = System.nanoTime();
  private long usedBefore;

  Compilers(long pid) {
    threads = Path.of("/proc", Long.toString(pid), "task");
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
    try (Stream<Path> all = Files.list(threads)) {
      all.forEach(this::look);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Duration.ofNanos(nanosByThread.values().stream().mapToLong(Long::longValue).sum());
  }

  private void look(Path thread) {
    try {
      if (Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
        String figures = Files.readString(thread.resolve("schedstat"));
        nanosByThread.put(thread, Long.parseLong(figures.substring(0, figures.indexOf(' '))));
      }
    } catch (IOException ended) {
      // It has gone since it was listed.
    }
  }
}
