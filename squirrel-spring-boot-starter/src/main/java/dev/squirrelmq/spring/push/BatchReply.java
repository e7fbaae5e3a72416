package dev.squirrelmq.spring.push;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.Body;
import dev.squirrelmq.json.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.springframework.http.HttpHeaders;

/** Joins the results of a batch's deliveries into one reply. */
final class BatchReply {
  private final Map<String, DeliveryResult> results = new LinkedHashMap<>();
  private String success = "{}";

  void add(String id, DeliveryResult result) {
    results.put(id, result);
  }

  /** The reply must satisfy the target's successWhen, as the reply to a repeat does. */
  void succeedWith(String repeatReply) {
    success = repeatReply;
  }

  /** A status speaks of the whole receiver: it may pause the subscription, or open its breaker. */
  void writeTo(HttpServletResponse response) throws IOException {
    Set<DeliveryResult> distinct = Set.copyOf(results.values());
    if (distinct.stream().anyMatch(result -> result.status() == HttpServletResponse.SC_GONE)) {
      response.setStatus(HttpServletResponse.SC_GONE);
    } else if (distinct.size() == 1 && distinct.iterator().next().hasFailed()) {
      writeFailure(distinct.iterator().next(), response);
    } else {
      response.setContentType(Body.JSON);
      response.getOutputStream().write(Json.write(lists()));
    }
  }

  private static void writeFailure(DeliveryResult failure, HttpServletResponse response) {
    response.setStatus(failure.status());
    if (failure.rejected()) {
      response.setHeader(PushHeaders.RETRY, PushHeaders.NEVER);
    }
    if (failure.retryAfter() != null) {
      response.setHeader(HttpHeaders.RETRY_AFTER, failure.retryAfter());
    }
  }

  private ObjectNode lists() throws IOException {
    ObjectNode reply =
        Json.mapper().readTree(success) instanceof ObjectNode given
            ? given
            : Json.mapper().createObjectNode();
    ObjectNode waits = reply.objectNode();
    results.forEach(
        (id, result) -> {
          if (result.hasFailed()) {
            reply.withArray("failed").add(id);
            if (result.rejected()) {
              reply.withArray("rejected").add(id);
            } else if (result.retryAfter() != null) {
              waits.put(id, result.retryAfter());
            }
          } else if (result.skipped()) {
            reply.withArray("skipped").add(id);
          }
        });
    return waits.isEmpty() ? reply : reply.set("retryAfter", waits);
  }
}
