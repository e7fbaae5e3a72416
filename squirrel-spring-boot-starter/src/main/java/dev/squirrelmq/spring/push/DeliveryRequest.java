package dev.squirrelmq.spring.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Message;
import dev.squirrelmq.json.PushBatch;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** One delivery of a batch, as the request that a single push of it would be. */
final class DeliveryRequest extends HttpServletRequestWrapper {
  private static final Pattern UNSENDABLE = Pattern.compile("^ | $|[^ -$&-~]+");

  private final byte[] body;
  private final Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Its own, so that no request-scoped bean is shared between deliveries. */
  private final Map<String, Object> attributes = new HashMap<>();

  DeliveryRequest(HttpServletRequest batch, PushBatch.Item item) {
    super(batch);
    Message message = item.message();
    body = message.body().bytes();
    Collections.list(batch.getAttributeNames())
        .forEach(name -> attributes.put(name, batch.getAttribute(name)));
    Collections.list(batch.getHeaderNames())
        .forEach(name -> headers.put(name, Collections.list(batch.getHeaders(name))));
    headers.put("Content-Type", List.of(message.body().contentType()));
    put("Content-Length", Integer.toString(body.length));
    put(PushHeaders.ID, message.id());
    put("Squirrel-Attempt", Integer.toString(item.attempt()));
    put("Squirrel-Topic", message.topic());
    put("Squirrel-Publisher", message.publishedBy());
    put("Squirrel-Tenant", message.tenant());
    put("Squirrel-Order-Key", message.orderKey());
    put("traceparent", message.traceparent());
    message
        .headers()
        .forEach((name, value) -> put(PushHeaders.HEADER_PREFIX + encode(name), value));
  }

  HttpServletRequest withBody() {
    return new BufferedRequest(this, body);
  }

  @Override
  public @Nullable String getHeader(String name) {
    return headers.getOrDefault(name, List.of()).stream().findFirst().orElse(null);
  }

  @Override
  public Enumeration<String> getHeaders(String name) {
    return Collections.enumeration(headers.getOrDefault(name, List.of()));
  }

  @Override
  public Enumeration<String> getHeaderNames() {
    return Collections.enumeration(headers.keySet());
  }

  @Override
  public int getIntHeader(String name) {
    String value = getHeader(name);
    return value == null ? -1 : Integer.parseInt(value);
  }

  @Override
  public @Nullable String getContentType() {
    return getHeader("Content-Type");
  }

  @Override
  public int getContentLength() {
    return body.length;
  }

  @Override
  public long getContentLengthLong() {
    return body.length;
  }

  @Override
  public @Nullable Object getAttribute(String name) {
    return attributes.get(name);
  }

  @Override
  public Enumeration<String> getAttributeNames() {
    return Collections.enumeration(List.copyOf(attributes.keySet()));
  }

  @Override
  public void setAttribute(String name, @Nullable Object value) {
    attributes.compute(name, (key, earlier) -> value);
  }

  @Override
  public void removeAttribute(String name) {
    attributes.remove(name);
  }

  private void put(String name, @Nullable String text) {
    headers.compute(name, (key, earlier) -> text == null ? null : List.of(encode(text)));
  }

  private static String encode(String text) {
    return UNSENDABLE.matcher(text).replaceAll(found -> UriUtils.encode(found.group(), UTF_8));
  }
}
