package dev.squirrelmq.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns JSON text into maps, lists, strings, numbers and booleans, within bounds. */
final class Scanner {
  /** Stands for JSON's null in what is scanned. */
  static final Object NULL = new Object();

  /** The values that one request object may hold; each takes far more memory than its text. */
  static final int REQUEST_VALUES = 20_000;

  private static final int NUMBER_LENGTH = 100;
  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final byte[] EMPTY_OBJECT = {'{', '}'};
  private static final JsonFactoryBuilder REQUESTS = parsers(1024 * 1024);
  private static final JsonFactoryBuilder REPLIES = parsers(Integer.MAX_VALUE);

  private final byte[] source;
  private final int origin;
  private final JsonParser parser;
  private final int mostValues;
  private int values;

  private Scanner(byte[] source, int origin, JsonParser parser, int mostValues) {
    this.source = source;
    this.origin = origin;
    this.parser = parser;
    this.mostValues = mostValues;
  }

  /** Runs {@code reading} on the first token of a text that must hold just one value. */
  static <T> T scan(byte[] json, int mostValues, Reading<T> reading) {
    int malformed = Utf8.firstMalformed(json);
    if (malformed >= 0) {
      throw malformed("it is not UTF-8 at byte " + malformed);
    }
    int origin = json.length >= BOM.length && Arrays.equals(json, 0, 3, BOM, 0, 3) ? 3 : 0;
    // A factory remembers the field names that it has seen, and users choose those.
    JsonFactory factory = (mostValues == REQUEST_VALUES ? REQUESTS : REPLIES).build();
    try (JsonParser parser = factory.createParser(json, origin, json.length - origin)) {
      if (parser.nextToken() == null) {
        return scan(EMPTY_OBJECT, mostValues, reading);
      }
      T result = reading.from(new Scanner(json, origin, parser, mostValues));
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

  Object value() throws IOException {
    return value(name -> false);
  }

  /** The value here. If it is an object, its {@code verbatim} fields are left as {@link Slice}s. */
  Object value(Predicate<String> verbatim) throws IOException {
    if (++values > mostValues) {
      throw new SquirrelException.Invalid("the JSON holds more than " + mostValues + " values");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(verbatim);
      case START_ARRAY -> array();
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> NULL;
    };
  }

  /** Passes over the value here. */
  boolean skip() throws IOException {
    parser.skipChildren();
    return true;
  }

  private Map<String, Object> object(Predicate<String> verbatim) throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>();
    parser.nextToken();
    while (parser.currentToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      if (fields.containsKey(name)) {
        throw Rules.broken("the field", name, "is given twice");
      }
      parser.nextToken();
      if (verbatim.test(name)) {
        values++;
        fields.put(name, sliceAndAdvance());
      } else {
        fields.put(name, value());
        parser.nextToken();
      }
    }
    return fields;
  }

  private List<Object> array() throws IOException {
    List<Object> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(value());
    }
    return items;
  }

  private Number number() throws IOException {
    if (parser.getTextLength() <= NUMBER_LENGTH) {
      Number number = parser.getNumberValue();
      if (Double.isFinite(number.doubleValue())) {
        return number;
      }
    }
    throw Rules.broken("the number", parser.getText(), "is too large");
  }

  /** The end is found from the token after it, so that a long string is never decoded. */
  private Slice sliceAndAdvance() throws IOException {
    int start = tokenStart();
    parser.skipChildren();
    parser.nextToken();
    int end = tokenStart();
    while (source[end - 1] == ',' || Slice.isWhiteSpace(source[end - 1])) {
      end--;
    }
    return new Slice(source, start, end);
  }

  private int tokenStart() {
    return origin + (int) parser.currentTokenLocation().getByteOffset();
  }

  private static JsonFactoryBuilder parsers(int longestString) {
    return ParserLimits.set(
        new JsonFactoryBuilder().disable(JsonFactory.Feature.INTERN_FIELD_NAMES), longestString);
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
    T from(Scanner scanner) throws IOException;
  }
}
