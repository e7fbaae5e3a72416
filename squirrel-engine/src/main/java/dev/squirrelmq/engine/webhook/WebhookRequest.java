package dev.squirrelmq.engine.webhook;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request to a webhook source, before its body has arrived.
 *
 * @param secret the last segment of the path, if it has one after the source's name
 * @param headers by their names in lower case. The values of a repeated header are joined by commas
 * @param query the query string as it was sent
 */
public record WebhookRequest(
    String app,
    String source,
    @Nullable String secret,
    Map<String, String> headers,
    @Nullable String query) {
  @Override
  public String toString() {
    return "WebhookRequest[" + app + ", " + source + "]";
  }
}
