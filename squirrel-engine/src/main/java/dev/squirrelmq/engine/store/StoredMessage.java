package dev.squirrelmq.engine.store;

import dev.squirrelmq.MessageState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message without its body.
 *
 * @param fromClient whether its content is a third party's
 * @param ttl in milliseconds
 */
public record StoredMessage(
    long id,
    long appId,
    String topic,
    MessageState state,
    Origin origin,
    long publishedAt,
    long deliverAt,
    long publisherId,
    String publisher,
    boolean fromClient,
    String contentType,
    int size,
    @Nullable String tenant,
    @Nullable String orderKey,
    @Nullable String idempotencyKey,
    @Nullable Long ttl,
    Map<String, String> headers,
    @Nullable String traceparent) {

  /** How a message came to be. */
  public enum Origin {
    PUBLISHED,
    /** A copy of a dead delivery, which is never copied again. */
    DEAD_LETTER,
    /** Meant for one subscription, so never replayed to another. */
    TEST
  }

  /** About how much memory it takes with its body. */
  public int weight() {
    return weight(size, headers);
  }

  public static int weight(int bodySize, Map<String, String> headers) {
    int objectsOfAHeader = 128;
    int weight = bodySize;
    for (Map.Entry<String, String> header : headers.entrySet()) {
      weight += header.getKey().length() + header.getValue().length() + objectsOfAHeader;
    }
    return weight;
  }
}
