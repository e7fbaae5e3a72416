package dev.squirrelmq.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses what a user sent into a tree, within the bounds of a request. Jackson's own tree reader
 * cannot leave a field as raw bytes, or count the values outside such a field.
 */
final class RequestParser {
  /** The values that one request object may hold. Each takes far more memory than its text. */
  private static final int MOST_VALUES = 20_000;

  private static final int NUMBER_LENGTH = 100;
  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final byte[] EMPTY_OBJECT = {'{', '}'};
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final JsonFactoryBuilder FACTORIES =
      ParserLimits.set(new JsonFactoryBuilder(), 1024 * 1024);

  private final byte[] source;
  private final int origin;
  private final JsonParser parser;
  private int values;

  private RequestParser(byte[] source, int origin, JsonParser parser) {
    this.source = source;
    this.origin = origin;
    this.parser = parser;
  }

  /** Runs {@code reading} on the first token of a text that must hold just one value. */
  static <T> T parse(byte[] json, Reading<T> reading) {
    int malformed = Utf8.firstMalformed(json);
    if (malformed >= 0) {
      throw malformed("it is not UTF-8 at byte " + malformed);
    }
    int origin = json.length >= BOM.length && Arrays.equals(json, 0, 3, BOM, 0, 3) ? 3 : 0;
    // A factory keeps every field name that it sees. Users choose the names, so it is not shared.
    JsonFactory factory = FACTORIES.build();
    try (JsonParser parser = factory.createParser(json, origin, json.length - origin)) {
      if (parser.nextToken() == null) {
        return parse(EMPTY_OBJECT, reading);
      }
      T result = reading.from(new RequestParser(json, origin, parser));
      if (parser.nextToken() != null) {
        throw malformed("more follows its value" + at(parser.currentTokenLocation()));
      }
      return result;
    } catch (JsonEOFException e) {
      throw malformed("it ends too early");
    } catch (JsonProcessingException e) {
      if (ParserLimits.caused(e)) {
        throw new SquirrelException.Invalid("the JSON is past a limit: " + plain(e));
      }
      throw malformed(plain(e) + at(e.getLocation()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean atArray() {
    return parser.currentToken() == JsonToken.START_ARRAY;
  }

  /** Moves to an array's next item, which may hold as many values as a request. */
  boolean nextItem() throws IOException {
    values = 0;
    return parser.nextToken() != JsonToken.END_ARRAY;
  }

  JsonNode value() throws IOException {
    return value(Set.of());
  }

  /** The value here. If it is an object, its {@code raw} fields hold a {@link RawValue}. */
  JsonNode value(Set<String> raw) throws IOException {
    if (++values > MOST_VALUES) {
      throw new SquirrelException.Invalid("the JSON holds more than " + MOST_VALUES + " values");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(raw);
      case START_ARRAY -> array();
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number();
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      default -> NODES.nullNode();
    };
  }

  /** Passes over the value here. */
  boolean skip() throws IOException {
    parser.skipChildren();
    return true;
  }

  private JsonNode object(Set<String> raw) throws IOException {
    ObjectNode fields = NODES.objectNode();
    parser.nextToken();
    while (parser.currentToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      if (fields.has(name)) {
        throw Rules.broken("the field", name, "is given twice");
      }
      parser.nextToken();
      if (raw.contains(name)) {
        values++;
        fields.putPOJO(name, rawValueAndAdvance());
      } else {
        fields.set(name, value());
        parser.nextToken();
      }
    }
    return fields;
  }

  private JsonNode array() throws IOException {
    ArrayNode items = NODES.arrayNode();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(value());
    }
    return items;
  }

  private JsonNode number() throws IOException {
    if (parser.getTextLength() > NUMBER_LENGTH
        || !Double.isFinite(parser.getNumberValue().doubleValue())) {
      throw Rules.broken("the number", parser.getText(), "is too large");
    }
    return switch (parser.getNumberType()) {
      case INT -> NODES.numberNode(parser.getIntValue());
      case LONG -> NODES.numberNode(parser.getLongValue());
      case BIG_INTEGER -> NODES.numberNode(parser.getBigIntegerValue());
      default -> NODES.numberNode(parser.getDoubleValue());
    };
  }

  /** The end is found from the token after it, so that a long string is never decoded. */
  private RawValue rawValueAndAdvance() throws IOException {
    int start = tokenStart();
    parser.skipChildren();
    parser.nextToken();
    int end = tokenStart();
    while (source[end - 1] == ',' || RawValue.isWhiteSpace(source[end - 1])) {
      end--;
    }
    return new RawValue(source, start, end);
  }

  private int tokenStart() {
    return origin + (int) parser.currentTokenLocation().getByteOffset();
  }

  private static SquirrelException malformed(String reason) {
    return new SquirrelException.Invalid(
        400, "malformed-json", "the body is not valid JSON: " + reason);
  }

  /** Jackson's message, without its advice to programmers. */
  private static String plain(JsonProcessingException failure) {
    return String.valueOf(failure.getOriginalMessage())
        .replaceAll(
            ", from `[^`]*`|(?s): enable `.*| \\((not recognized|consider) .*| \\(\\w+ [^(]*\\[Source.*",
            "")
        .replaceAll("\\p{Cc}", " ");
  }

  private static String at(@Nullable JsonLocation place) {
    return place == null
        ? ""
        : " (line " + place.getLineNr() + ", column " + place.getColumnNr() + ")";
  }

  /** Consumes one value. */
  interface Reading<T> {
    T from(RequestParser parser) throws IOException;
  }
}
