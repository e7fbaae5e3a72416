package dev.squirrelmq.engine.spi.connector;

import dev.squirrelmq.Message;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Headers such as {@code __TypeId__}, which tell a Spring AMQP consumer what class to make of a
 * body. A third party must not get to choose that, nor the AMQP properties that pick a handler,
 * send its reply somewhere, jump the queue or vouch for the sender.
 */
public final class TypeHints {
  private static final Pattern NAME =
      Pattern.compile(
          "(json)?__\\w*TypeId__|json_resolvableType|amqp-(type|reply-to|priority|app-id|user-id)"
              + "|spring_json_header_types|kafka_reply(Topic|Partition)",
          Pattern.CASE_INSENSITIVE);

  private TypeHints() {}

  /** A client key's message as it may go to a broker. */
  public static Message strip(Message message) {
    if (message.headers().keySet().stream().noneMatch(NAME.asMatchPredicate())) {
      return message;
    }
    Map<String, String> headers = new LinkedHashMap<>(message.headers());
    headers.keySet().removeIf(NAME.asMatchPredicate());
    return new Message(
        message.id(),
        message.topic(),
        message.body(),
        message.publishedAt(),
        message.publishedBy(),
        message.tenant(),
        message.orderKey(),
        Collections.unmodifiableMap(headers),
        message.traceparent());
  }
}
