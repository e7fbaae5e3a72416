package dev.squirrelmq.cel;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Message;
import dev.squirrelmq.engine.spi.expression.ExpressionLanguage;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A message as the variables of an expression. */
final class MessageVariables implements ExpressionLanguage.Variables {
  private final Message message;
  private final JsonData data;
  private @Nullable Map<String, String> headers;

  MessageVariables(Message message) {
    this.message = message;
    this.data = new JsonData(message.body().bytes());
  }

  JsonData data() {
    return data;
  }

  int bodySize() {
    return message.body().size();
  }

  Optional<Object> find(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "data" -> data.value();
          case "topic" -> message.topic();
          case "id" -> message.id();
          case "tenant" -> requireNonNullElse(message.tenant(), "");
          case "orderKey" -> requireNonNullElse(message.orderKey(), "");
          case "headers" -> headers();
          case "publishedAt" -> message.publishedAt();
          default -> null;
        });
  }

  private Map<String, String> headers() {
    if (headers == null) {
      Map<String, String> lowerCase = new LinkedHashMap<>();
      message
          .headers()
          .forEach((name, value) -> lowerCase.putIfAbsent(name.toLowerCase(Locale.ROOT), value));
      headers = lowerCase;
    }
    return headers;
  }
}
