package dev.squirrelmq.push;

import dev.squirrelmq.Message;
import io.vertx.core.MultiMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The {@code ce-} headers of CloudEvents' binary mode. */
final class CloudEventHeaders {
  // In binary mode the data's type is Content-Type, and may not be an attribute too.
  private static final Pattern ATTRIBUTE =
      Pattern.compile("ce-(?!(?:datacontenttype|data)$)[a-z0-9]+", Pattern.CASE_INSENSITIVE);

  private CloudEventHeaders() {}

  static boolean isAttribute(String header) {
    return ATTRIBUTE.matcher(header).matches();
  }

  /** A message that came in as an event leaves as the same event; any other becomes one. */
  static void add(MultiMap headers, String app, Message message) {
    Map<String, String> attributes = new LinkedHashMap<>();
    attributes.put("ce-id", message.id());
    attributes.put("ce-source", "/squirrel/" + app);
    if (message.header("ce-id").isEmpty()) {
      attributes.put("ce-time", message.publishedAt().toString());
    }
    message
        .headers()
        .forEach(
            (name, value) -> {
              if (isAttribute(name) && !value.isEmpty()) {
                attributes.put(name.toLowerCase(Locale.ROOT), value);
              }
            });
    // Last, since a key's publish patterns bound the topic, and no header may claim another.
    attributes.put("ce-type", message.topic());
    attributes.put("ce-specversion", "1.0");
    attributes.forEach(
        (name, value) -> headers.add(name, PercentEncoding.CLOUD_EVENTS.encode(value)));
  }
}
