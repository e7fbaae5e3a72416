package dev.squirrelmq.http;

import static io.vertx.core.http.HttpMethod.POST;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.WebhookReply;
import dev.squirrelmq.engine.webhook.WebhookRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The paths of webhook sources. They lie outside /v1, so that a proxy can expose only them. */
final class WebhookRoutes {
  private WebhookRoutes() {}

  static List<ApiRoute> all(int maxBodySize) {
    return List.of(
        new ApiRoute(POST, "/webhooks/{app}/{source}").upTo(maxBodySize).webhook(),
        new ApiRoute(POST, "/webhooks/{app}/{source}/{secret}").upTo(maxBodySize).webhook());
  }

  static WebhookRequest request(RequestHead head) {
    List<String> segments = List.of(head.path().split("/", -1));
    String secret = segments.size() > 4 && !segments.get(4).isEmpty() ? segments.get(4) : null;
    Map<String, String> headers = new LinkedHashMap<>();
    for (Map.Entry<String, String> header : head.headers()) {
      headers.merge(
          header.getKey().toLowerCase(Locale.ROOT),
          text(header.getValue()),
          (first, next) -> first + ", " + next);
    }
    String query = head.query();
    return new WebhookRequest(
        segments.get(2), segments.get(3), secret, headers, query == null ? null : text(query));
  }

  static ApiReply reply(WebhookReply reply) {
    if (reply.body().isEmpty()) {
      return ApiReply.empty(reply.status());
    }
    // An owner writes this body, and a browser must not run it on the console's origin.
    return ApiReply.bytes(reply.status(), reply.contentType(), reply.body().getBytes(UTF_8))
        .header("Content-Security-Policy", "sandbox; default-src 'none'")
        .header("X-Content-Type-Options", "nosniff");
  }

  /** We cannot change the sender, so bytes that are not UTF-8 are replaced and not refused. */
  private static String text(String raw) {
    return new String(raw.getBytes(ISO_8859_1), UTF_8).replace('\0', '\uFFFD');
  }
}
