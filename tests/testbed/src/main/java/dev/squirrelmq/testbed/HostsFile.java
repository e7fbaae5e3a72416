package dev.squirrelmq.testbed;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Host names for a child JVM, which then asks no name server. */
public final class HostsFile {
  private HostsFile() {}

  /** The JVM option that makes these names mean this machine, and all others unknown. */
  public static String option(String... names) {
    return withLines("127.0.0.1 localhost " + String.join(" ", names));
  }

  /** The JVM option for a hosts file with exactly these lines. */
  public static String withLines(String... lines) {
    Path file = Cleanup.temporaryFolder("hosts").resolve("hosts");
    return "-Djdk.net.hosts.file=" + Unchecked.get(() -> Files.write(file, List.of(lines)));
  }
}
