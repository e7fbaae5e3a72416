package dev.squirrelmq.push;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.json.Json;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the reply to a batch means for each of its deliveries. */
final class BatchOutcomes {
  private BatchOutcomes() {}

  /** In the order of the ids. */
  static List<Outcome> of(ReceiverReply reply, TargetSettings.Http target, List<String> ids) {
    Outcome whole = Outcomes.of(reply, target);
    String text = reply.body().toString().replace("\uFEFF", "").stripLeading();
    boolean mayList = text.startsWith("{") || (text.isEmpty() && !reply.whole());
    if (!(whole instanceof Outcome.Delivered) || !mayList) {
      return Collections.nCopies(ids.size(), whole);
    }
    JsonNode lists = parse(text);
    if (lists == null || !isListOfIds(lists.path("failed"), ids)) {
      // Nobody can tell which have failed. A repeat is allowed, and a loss is not.
      String reason = "the reply is cut short, or its \"failed\" is no list of ids as strings";
      return Collections.nCopies(ids.size(), failure(reply, Outcome.Kind.REFUSED, reason, null));
    }
    Set<String> failed = idsIn(lists.path("failed"));
    Set<String> rejected = idsIn(lists.path("rejected"));
    Set<String> skipped = idsIn(lists.path("skipped"));
    return ids.stream()
        .map(
            id -> {
              if (!failed.contains(id)) {
                return skipped.contains(id) ? new Outcome.Delivered(reply.status(), true) : whole;
              }
              if (rejected.contains(id)) {
                return failure(
                    reply, Outcome.Kind.REJECTED, "the reply lists it as rejected", null);
              }
              Duration wait = Outcomes.retryAfter(lists.path("retryAfter").path(id).asText());
              return failure(reply, Outcome.Kind.REFUSED, "the reply lists it as failed", wait);
            })
        .toList();
  }

  private static @Nullable JsonNode parse(String text) {
    try {
      JsonNode tree = Json.mapper().readTree(text);
      return tree.isObject() ? tree : null;
    } catch (JsonProcessingException | NumberFormatException broken) {
      return null;
    }
  }

  /** A number that is not one of the ids has probably been rounded. */
  private static boolean isListOfIds(JsonNode list, List<String> sent) {
    for (JsonNode id : list) {
      if (!id.isTextual() && !(id.isIntegralNumber() && sent.contains(id.asText()))) {
        return false;
      }
    }
    return list.isArray() || list.isNull() || list.isMissingNode();
  }

  private static Set<String> idsIn(JsonNode list) {
    Set<String> ids = new HashSet<>();
    list.forEach(id -> ids.add(id.asText()));
    return ids;
  }

  /** The reply is not kept: it is about other messages too. */
  private static Outcome failure(
      ReceiverReply reply, Outcome.Kind kind, String reason, @Nullable Duration wait) {
    String error = "HTTP " + reply.status() + ", but " + reason;
    return new Outcome.Failed(kind, error, reply.status(), null, wait);
  }
}
