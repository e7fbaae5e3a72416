package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.MessageState;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A message without its body.
 *
 * @param fromClient whether its content is a third party's
 * @param ttl in milliseconds
 * @param wireSize the size of its wire form, which is loaded with the body; 0 without one
 * @param erased whether it has lost its body and headers, and must never be delivered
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
    @Nullable String traceparent,
    int wireSize,
    boolean erased) {

  // The headers that a dead-letter copy gets.
  public static final String DEAD_REASON = "dead-reason";
  public static final String DEAD_SUBSCRIPTION = "dead-subscription";
  public static final String DEAD_TOPIC = "dead-topic";
  public static final String DEAD_ID = "dead-id";

  /** Headers that tell a consumer how to decode the stored body, such as Spring's __TypeId__. */
  private static final Pattern ABOUT_THE_BODY =
      Pattern.compile(
          "(json)?__\\w*TypeId__|json_resolvableType|amqp-content-encoding",
          Pattern.CASE_INSENSITIVE);

  /** A new message. */
  public StoredMessage(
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
      @Nullable String traceparent,
      int wireSize) {
    this(
        id,
        appId,
        topic,
        state,
        origin,
        publishedAt,
        deliverAt,
        publisherId,
        publisher,
        fromClient,
        contentType,
        size,
        tenant,
        orderKey,
        idempotencyKey,
        ttl,
        headers,
        traceparent,
        wireSize,
        false);
  }

  /** How a message came to be. */
  public enum Origin {
    PUBLISHED,
    /** A copy of a dead delivery, which is never copied again. */
    DEAD_LETTER,
    /** Meant for one subscription, so never replayed to another. */
    TEST,
    /**
     * One of Squirrel's own events. Its {@code publisherId} is the owner of the subscription that
     * it is about. So no other client key gets it, and that key's expressions leave it alone.
     */
    EVENT
  }

  /** The headers that Squirrel has added to the publisher's. */
  public Map<String, String> addedHeaders() {
    if (origin != Origin.DEAD_LETTER) {
      return Map.of();
    }
    Map<String, String> added = new LinkedHashMap<>(headers);
    added.keySet().retainAll(Set.of(DEAD_REASON, DEAD_SUBSCRIPTION, DEAD_TOPIC, DEAD_ID));
    return added;
  }

  /** The message as it is with a transformed body. */
  public StoredMessage withBody(String newContentType, int newSize) {
    Map<String, String> kept = headers;
    if (headers.keySet().stream().anyMatch(ABOUT_THE_BODY.asMatchPredicate())) {
      kept = new LinkedHashMap<>(headers);
      kept.keySet().removeIf(ABOUT_THE_BODY.asMatchPredicate());
    }
    return new StoredMessage(
        id,
        appId,
        topic,
        state,
        origin,
        publishedAt,
        deliverAt,
        publisherId,
        publisher,
        fromClient,
        newContentType,
        newSize,
        tenant,
        orderKey,
        idempotencyKey,
        ttl,
        kept,
        traceparent,
        0,
        erased);
  }

  /** About how much memory it takes with its body. */
  public int weight() {
    return weight(size + wireSize, headers);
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
