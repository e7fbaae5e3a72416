package dev.squirrelmq.testbed;

import java.nio.file.Files;
import java.nio.file.Path;

/** Host names for a child JVM, which then asks no name server. */
public final class HostsFile {
  private HostsFile() {}

  /** The JVM option that makes these names mean this machine, and all others unknown. */
  public static String option(String... names) {
    Path file = Cleanup.temporaryFolder("hosts").resolve("hosts");
    String line = "127.0.0.1 localhost " + String.join(" ", names) + "\n";
    return "-Djdk.net.hosts.file=" + Unchecked.get(() -> Files.writeString(file, line));
  }
}
