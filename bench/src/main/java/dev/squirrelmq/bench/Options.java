package dev.squirrelmq.bench;

import dev.squirrelmq.testbed.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What the command line asks of every trial.
 *
 * @param quick whether to run small and briefly, which proves the trial and measures nothing
 * @param length how long the long trials last, if not as each does by default
 */
record Options(boolean quick, boolean profile, Optional<Duration> length, List<String> jvmFlags) {
  static Path output(String name) {
    return Project.path("bench/target").resolve(name);
  }

  int size(int full, int small) {
    return quick ? small : full;
  }

  /** The length of a long trial. */
  Duration minutes(int usual) {
    return quick ? Duration.ZERO : length.orElse(Duration.ofMinutes(usual));
  }

  Duration seconds(int full) {
    return quick ? Duration.ofMillis(200) : Duration.ofSeconds(full);
  }
}
