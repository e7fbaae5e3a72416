package dev.squirrelmq.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;

/** Reads trees in which no number is rounded, for settings that hold a user's own JSON. */
final class ExactJson {
  private static final ObjectReader WHOLE_TEXT =
      ApiMapper.SHARED
          .reader(new JsonNodeFactory(true))
          .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final ObjectReader ONE_VALUE =
      WHOLE_TEXT.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private ExactJson() {}

  static JsonNode read(JsonParser parser) throws IOException {
    return ONE_VALUE.readTree(parser);
  }

  static JsonNode read(String field, byte[] json) {
    // The request's parser says best what is wrong with a text.
    try {
      RequestParser.parse(json, RequestParser::skip);
      return WHOLE_TEXT.forType(JsonNode.class).readValue(json);
    } catch (SquirrelException e) {
      throw new SquirrelException.Invalid(e.detail().replaceFirst("^the body", field));
    } catch (IOException | NumberFormatException e) {
      throw new SquirrelException.Invalid(field + " is empty, or holds a number that is too large");
    }
  }
}
