package dev.squirrelmq.testbed;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A private nginx with default settings, in front of one server. It strips a prefix from each path,
 * and so decodes and tidies up the rest, as nginx does whenever {@code proxy_pass} has a path.
 */
public final class Nginx implements AutoCloseable {
  private static final Path ON_DEBIAN = Path.of("/usr/sbin/nginx");
  private static final String CONFIGURATION =
      """
      daemon off;
      master_process off;
      pid pid;
      events {}
      http {
        access_log off;
        client_body_temp_path temp;
        proxy_temp_path temp;
        fastcgi_temp_path temp;
        uwsgi_temp_path temp;
        scgi_temp_path temp;
        server {
          listen 127.0.0.1:%d;
          location /behind/ {
            proxy_pass %s/;
          }
        }
      }
      """;

  private final Path folder = Cleanup.temporaryFolder("nginx");
  private final int port = Ports.reserve();
  private final ChildProcess process;

  private Nginx(String upstream) {
    Path file =
        Unchecked.get(
            () ->
                Files.writeString(
                    folder.resolve("nginx.conf"), CONFIGURATION.formatted(port, upstream)));
    String program = Files.isExecutable(ON_DEBIAN) ? ON_DEBIAN.toString() : "nginx";
    var command =
        new ProcessBuilder(program, "-e", "stderr", "-p", folder.toString(), "-c", file.toString());
    process = new ChildProcess(command, folder.resolve("log"), "KILL");
    process.await("nginx was listening", () -> Ports.accepts(port));
  }

  /** Takes a URL without a path. */
  public static Nginx inFrontOf(String upstream) {
    return new Nginx(upstream);
  }

  /** What stands for the server's URL. */
  public String url() {
    return "http://127.0.0.1:" + port + "/behind";
  }

  @Override
  public void close() {
    process.end("KILL");
    Cleanup.delete(folder);
  }
}
