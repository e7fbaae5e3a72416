package dev.squirrelmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.BaseUrl;
import dev.squirrelmq.Body;
import dev.squirrelmq.Paging;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.Scalars;
import java.net.ConnectException;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request to the API. */
final class ApiRequest {
  private static final Pattern PLAIN_SEGMENT = Pattern.compile("\\w[\\w.:-]*");

  private final String method;
  private final StringJoiner path = new StringJoiner("/", "/v1/", "");
  private final StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
  private final Map<String, String> headers = new LinkedHashMap<>();
  private BodyPublisher body = BodyPublishers.noBody();
  private boolean repeatable;
  private Duration extraTime = Duration.ZERO;

  private ApiRequest(String method, String... segments) {
    this.method = method;
    for (String segment : segments) {
      path.add(encode(segment));
    }
  }

  static ApiRequest get(String... path) {
    return new ApiRequest("GET", path).repeatable();
  }

  static ApiRequest post(String... path) {
    return new ApiRequest("POST", path);
  }

  static ApiRequest put(String... path) {
    return new ApiRequest("PUT", path);
  }

  static ApiRequest delete(String... path) {
    return new ApiRequest("DELETE", path);
  }

  /**
   * A call to {@code COLLECTION/TEXT/REST}. Proxies decode and tidy up a path, so any text but the
   * plainest goes into a query parameter instead.
   */
  static ApiRequest about(
      String method, String collection, String parameter, String text, String... rest) {
    boolean plain = PLAIN_SEGMENT.matcher(text).matches();
    ApiRequest call = new ApiRequest(method, collection, plain ? text : "-");
    Stream.of(rest).forEach(call.path::add);
    return call.query(parameter, plain ? null : text);
  }

  /** Percent-encodes text for a path, a query or a {@code Squirrel-*} header. */
  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%3A", ":");
  }

  ApiRequest query(String name, @Nullable Object value) {
    if (value != null) {
      String text = value instanceof Enum<?> constant ? Scalars.name(constant) : value.toString();
      query.add(name + "=" + encode(text));
    }
    return this;
  }

  ApiRequest paging(Paging paging) {
    return query("limit", paging.limit()).query("cursor", paging.cursor());
  }

  ApiRequest header(String name, @Nullable String value) {
    if (value != null) {
      headers.put(name, value);
    }
    return this;
  }

  ApiRequest json(Object value) {
    return body(Json.write(value), Body.JSON);
  }

  ApiRequest body(byte[] bytes, String contentType) {
    body = BodyPublishers.ofByteArray(bytes);
    return header("Content-Type", contentType);
  }

  /** Marks the request as idempotent, so that it may be retried. */
  ApiRequest repeatable() {
    repeatable = true;
    return this;
  }

  boolean isRepeatable() {
    return repeatable;
  }

  /** Extends the timeout by time that the node is expected to take, as in a long poll. */
  ApiRequest taking(Duration time) {
    extraTime = time;
    return this;
  }

  HttpRequest.Builder request(BaseUrl base, Duration timeout) throws ConnectException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(base.resolve(path.toString() + query))
            .method(method, body)
            .timeout(timeout.plus(extraTime));
    headers.forEach(request::header);
    return request;
  }
}
