package dev.squirrelmq.testbed;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A private tinyproxy on loopback, which asks for a password. */
public final class TinyProxy implements AutoCloseable {
  public static final String PASSWORD = "proxy-password";

  private static final Pattern REQUEST =
      Pattern.compile("Request \\(file descriptor \\d+\\): (\\S+ \\S+)");
  private static final String CONFIGURATION =
      """
      Listen 127.0.0.1
      Port %d
      BasicAuth squirrel %s
      LogLevel Connect
      """;

  private final Path folder = Cleanup.temporaryFolder("tinyproxy");
  private final int port = Ports.reserve();
  private final ChildProcess process;

  private TinyProxy() {
    Path file = folder.resolve("tinyproxy.conf");
    Unchecked.get(() -> Files.writeString(file, CONFIGURATION.formatted(port, PASSWORD)));
    var command = new ProcessBuilder("tinyproxy", "-d", "-c", file.toString());
    process = new ChildProcess(command, folder.resolve("log"), "KILL");
    process.await("tinyproxy was listening", () -> Ports.accepts(port));
  }

  public static TinyProxy start() {
    return new TinyProxy();
  }

  public int port() {
    return port;
  }

  /** With the user and the password. */
  public String url() {
    return "http://squirrel:" + PASSWORD + "@127.0.0.1:" + port;
  }

  /** The method and target of every request so far, such as "CONNECT 127.0.0.1:8443". */
  public List<String> requests() {
    return REQUEST.matcher(process.output()).results().map(found -> found.group(1)).toList();
  }

  @Override
  public void close() {
    process.end("KILL");
    Cleanup.delete(folder);
  }
}
