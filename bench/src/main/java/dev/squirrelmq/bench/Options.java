package dev.squirrelmq.bench;

import dev.squirrelmq.testbed.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * What the command line asks of every trial.
 *
 * @param quick whether to run small and briefly, which proves the trial and measures nothing
 */
record Options(boolean quick, boolean profile, Duration soak, List<String> jvmFlags) {
  static Path output(String name) {
    return Project.path("bench/target").resolve(name);
  }

  int size(int full, int small) {
    return quick ? small : full;
  }

  Duration seconds(int full) {
    return quick ? Duration.ofMillis(200) : Duration.ofSeconds(full);
  }
}
