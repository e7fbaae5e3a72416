package dev.squirrelmq.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Ends what the tests started, and deletes their folders, when the JVM exits. */
public final class Cleanup {
  private static final Set<ChildProcess> PROCESSES = ConcurrentHashMap.newKeySet();
  private static final Set<Path> FOLDERS = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Cleanup::run, "testbed-cleanup"));
  }

  private Cleanup() {}

  /** A new folder that lasts until the JVM exits. */
  public static Path temporaryFolder(String name) {
    Path folder = Unchecked.get(() -> Files.createTempDirectory("squirrel-" + name + "-"));
    FOLDERS.add(folder);
    return folder;
  }

  static void atExit(ChildProcess process) {
    PROCESSES.add(process);
  }

  static void delete(Path folder) {
    if (FOLDERS.remove(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static void run() {
    PROCESSES.parallelStream().forEach(ChildProcess::abandon);
    FOLDERS.forEach(Cleanup::delete);
  }
}
