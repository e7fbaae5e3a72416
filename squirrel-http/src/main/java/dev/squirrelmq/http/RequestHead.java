package dev.squirrelmq.http;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request's line and headers. */
final class RequestHead {
  static final String APP = "Squirrel-App";
  private static final String OURS = "Squirrel-";
  private static final String BEARER = "Bearer ";

  private final HttpServerRequest request;
  private final MultiMap headers;
  private final List<Map.Entry<String, String>> options = new ArrayList<>(0);
  private final int count;
  private final int bytes;

  RequestHead(HttpServerRequest request) {
    this.request = request;
    this.headers = request.headers();
    int count = 0;
    int size = request.uri().length();
    for (Map.Entry<String, String> header : headers) {
      String name = header.getKey();
      count++;
      size += name.length() + header.getValue().length();
      if (startsWith(name, OURS) && !name.equalsIgnoreCase(APP)) {
        options.add(header);
      }
    }
    this.count = count;
    this.bytes = size;
  }

  static boolean startsWith(String text, String prefixInAnyCase) {
    return text.regionMatches(true, 0, prefixInAnyCase, 0, prefixInAnyCase.length());
  }

  void requireFewHeaders() {
    if (count > HttpLimits.HEADERS) {
      throw new SquirrelException.Invalid(
          431,
          "too-large",
          "the request has " + count + " headers; at most " + HttpLimits.HEADERS + " are allowed");
    }
  }

  /** HEAD is a GET whose body the server leaves out. */
  HttpMethod method() {
    return request.method().equals(HttpMethod.HEAD) ? HttpMethod.GET : request.method();
  }

  String path() {
    return requireNonNullElse(request.path(), "");
  }

  @Nullable String query() {
    return request.query();
  }

  int bytes() {
    return bytes;
  }

  MultiMap headers() {
    return headers;
  }

  @Nullable String header(CharSequence name) {
    return headers.get(name);
  }

  /** A header that would be ambiguous if it came twice. */
  @Nullable String single(String name) {
    String value = headers.get(name);
    if (value != null && headers.getAll(name).size() > 1) {
      throw Rules.broken("the header", name, "is given twice");
    }
    return value;
  }

  /** The {@code Squirrel-*} headers, except the one that names the app. */
  List<Map.Entry<String, String>> options() {
    return options;
  }

  String token() {
    String authorization = single("Authorization");
    if (authorization == null || !startsWith(authorization, BEARER)) {
      throw new SquirrelException.Unauthenticated(
          "unauthenticated", "send a token in the header \"Authorization: Bearer TOKEN\"");
    }
    return authorization.substring(BEARER.length()).strip();
  }

  @Nullable String app() {
    String app = single(APP);
    return app == null ? null : WireText.decode(APP, app);
  }
}
