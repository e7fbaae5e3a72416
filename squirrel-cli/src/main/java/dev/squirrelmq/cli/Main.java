package dev.squirrelmq.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;

/** The entry point of {@code squirrel.jar}. */
public final class Main {
  private Main() {}

  // Java 22 to 24 have a console even without a screen; that only changes how progress is drawn.
  @SuppressWarnings("SystemConsoleNull")
  public static void main(String[] args) {
    // A failover moves the database's name, and by default the JVM keeps an address for 30 seconds.
    System.getProperties().putIfAbsent("sun.net.inetaddr.ttl", "5");
    Terminal terminal =
        new Terminal(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            System.getenv(),
            System.console() != null,
            Signals::onStop);
    Logs.start(false, "warn");
    System.exit(SquirrelCommand.run(terminal, args));
  }
}
