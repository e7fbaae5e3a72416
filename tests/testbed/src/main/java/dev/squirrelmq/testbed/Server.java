package dev.squirrelmq.testbed;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A private server, by default run by bin/servers. It keeps its port and its data across restarts.
 */
public abstract class Server implements AutoCloseable {
  private final String name;
  private final Path folder;
  private final int port;
  private final List<String> options;
  private @Nullable ChildProcess process;

  Server(String name, int ports, String... options) {
    this.name = name;
    this.folder = Cleanup.temporaryFolder(name);
    this.port = Ports.reserve(ports);
    this.options = List.of(options);
  }

  abstract boolean isReady();

  ProcessBuilder command() {
    var builder = script("run", name, folder.toString(), String.valueOf(port));
    builder.command().addAll(options);
    return builder;
  }

  String stopSignal() {
    return "TERM";
  }

  /** The quickest end that leaves nothing behind in the system. */
  String lastSignal() {
    return "KILL";
  }

  public final int port() {
    return port;
  }

  public final synchronized long pid() {
    return requireNonNull(process).pid();
  }

  public final Path folder() {
    return folder;
  }

  public final String log() {
    return ChildProcess.read(folder.resolve("log"));
  }

  /** Starts it if it is down, and waits until it answers. */
  public final synchronized void resume() {
    if (process == null || !process.isAlive()) {
      process = new ChildProcess(command(), folder.resolve("log"), lastSignal());
      process.await(name + " was ready", this::isReady);
    }
  }

  /** Shuts it down cleanly. */
  public final void stop() {
    end(stopSignal());
  }

  /** Ends it as a crash would. */
  public final void kill() {
    end("KILL");
  }

  public final void restart() {
    stop();
    resume();
  }

  @Override
  public final void close() {
    end(lastSignal());
    Cleanup.delete(folder);
  }

  /** Leaves a file for bin/servers. */
  final Path write(String file, String text) {
    return Unchecked.get(() -> Files.writeString(folder.resolve(file), text));
  }

  static ProcessBuilder script(String... arguments) {
    var builder = new ProcessBuilder(Project.path("bin/servers").toString());
    builder.command().addAll(List.of(arguments));
    return builder;
  }

  private synchronized void end(String signal) {
    if (process != null) {
      process.end(signal);
    }
  }
}
