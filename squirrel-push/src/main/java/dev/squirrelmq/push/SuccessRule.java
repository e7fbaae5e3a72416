package dev.squirrelmq.push;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import dev.squirrelmq.Rules;
import dev.squirrelmq.TargetSettings;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies a target's {@code successWhen} to a 2xx reply. */
final class SuccessRule {
  private static final JsonFactory JSON = new JsonFactory();

  private SuccessRule() {}

  /**
   * Says why the reply is not a success, or returns null if it is. The JSON is streamed, because
   * the value may come early in a reply that is too long to read whole.
   */
  static @Nullable String objection(TargetSettings.SuccessWhen rule, ReceiverReply reply) {
    try (JsonParser parser = at(JsonPointer.compile(rule.pointer()), reply.body().getBytes())) {
      JsonToken token = parser.nextToken();
      if (token == null) {
        return "successWhen finds nothing at " + Rules.quote(rule.pointer());
      }
      if (!isOneOf(rule.oneOf(), parser)) {
        String found = token.isScalarValue() ? Rules.quote(parser.getText()) : "a structure";
        return "successWhen finds " + found + " at " + Rules.quote(rule.pointer());
      }
      while (reply.whole() && token != null) {
        token = parser.nextToken();
      }
      return null;
    } catch (IOException | NumberFormatException e) {
      return reply.whole()
          ? "successWhen finds no JSON in the reply"
          : "successWhen finds no value in the part of the reply that was read";
    }
  }

  private static JsonParser at(JsonPointer pointer, byte[] json) throws IOException {
    JsonParser parser = JSON.createParser(json);
    return pointer.matches()
        ? parser
        : new FilteringParserDelegate(
            parser,
            new JsonPointerBasedFilter(pointer),
            TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
            true);
  }

  private static boolean isOneOf(List<@Nullable Object> values, JsonParser parser)
      throws IOException {
    for (Object value : values) {
      boolean equal =
          switch (parser.currentToken()) {
            case VALUE_NULL -> value == null;
            case VALUE_TRUE, VALUE_FALSE -> Objects.equals(value, parser.getBooleanValue());
            case VALUE_STRING -> parser.getText().equals(value);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                value instanceof Number
                    && new BigDecimal(value.toString()).compareTo(parser.getDecimalValue()) == 0;
            default -> false;
          };
      if (equal) {
        return true;
      }
    }
    return false;
  }
}
