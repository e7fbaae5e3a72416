package dev.squirrelmq.store;

import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.NodeProcess;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;

/** Another process that opens a store as a node does, and closes it again. */
public final class Opener {
  private Opener() {}

  /** Takes a SQLite file, or a server's URL with a user and a password. */
  public static ChildProcess start(String... store) {
    ProcessBuilder builder =
        new ProcessBuilder(
            NodeProcess.java(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Opener.class.getName());
    builder.command().addAll(List.of(store));
    return ChildProcess.start(builder);
  }

  public static void main(String[] args) {
    if (args.length == 1) {
      Stores.sqlite(Path.of(args[0]), InstantSource.system()).close();
    } else {
      Stores.server(args[0], args[1], args[2]).close();
    }
  }
}
