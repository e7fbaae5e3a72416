package dev.squirrelmq.http;

import dev.squirrelmq.Body;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The console's files and its libraries, from the class path. */
final class ConsoleFiles {
  private static final String POLICY =
      "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
          + " form-action 'self'; frame-ancestors 'none'";

  /** No part may start with a dot or hold an escape, so that no path leads out of the folder. */
  private static final Pattern FILE = Pattern.compile("(?:/[\\w@-][\\w.@-]*){1,12}");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "mjs", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "json", Body.JSON,
          "map", Body.JSON,
          "svg", "image/svg+xml",
          "png", "image/png",
          "ico", "image/x-icon",
          "woff2", "font/woff2");

  private final Map<String, File> found = new ConcurrentHashMap<>();

  ApiReply serve(RequestHead head) {
    String path = head.path().equals("/") ? "/index.html" : head.path();
    String type = TYPES.get(path.substring(path.lastIndexOf('.') + 1));
    File file =
        type != null && FILE.matcher(path).matches()
            ? found.computeIfAbsent(path, File::load)
            : null;
    if (type == null || file == null || !head.method().equals(HttpMethod.GET)) {
      throw new SquirrelException.NotFound(
          "no-route",
          "there is nothing at " + Rules.quote(head.path()) + "; /openapi.json lists the routes");
    }
    boolean unchanged = file.tag.equals(head.header(HttpHeaders.IF_NONE_MATCH));
    return (unchanged ? ApiReply.empty(304) : ApiReply.bytes(200, type, file.bytes))
        .header("ETag", file.tag)
        .header("Cache-Control", "no-cache")
        .header("Content-Security-Policy", POLICY)
        .header("Referrer-Policy", "no-referrer");
  }

  private static final class File {
    final byte[] bytes;
    final String tag;

    File(byte[] bytes) {
      CRC32 sum = new CRC32();
      sum.update(bytes);
      this.bytes = bytes;
      this.tag = '"' + Long.toHexString(sum.getValue()) + '"';
    }

    static @Nullable File load(String path) {
      String folder =
          path.startsWith("/webjars/") || path.startsWith("/_static/")
              ? "/META-INF/resources"
              : "/dev/squirrelmq/console";
      try (InputStream content = ConsoleFiles.class.getResourceAsStream(folder + path)) {
        return content == null ? null : new File(content.readAllBytes());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
