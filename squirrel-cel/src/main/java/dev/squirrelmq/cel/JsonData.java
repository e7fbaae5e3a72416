package dev.squirrelmq.cel;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.NullValue;
import dev.squirrelmq.engine.spi.expression.ExpressionException;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JSON body as CEL values, parsed on first use. A whole number becomes an {@code int} or a {@code
 * uint} if it fits, and any other number a {@code double}.
 */
final class JsonData {
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(JsonFactory.Feature.INTERN_FIELD_NAMES).build();
  private static final String NOT_JSON = "the body is not JSON";

  private final byte[] bytes;

  /**
   * How the body wrote each double. CEL passes a value that it only copies as the same object, so a
   * result can have the body's digits, also those that a double cannot hold.
   */
  private final IdentityHashMap<Object, String> digits = new IdentityHashMap<>(4);

  private @Nullable Object value;
  private @Nullable ExpressionException failure;

  JsonData(byte[] bytes) {
    this.bytes = bytes;
  }

  Object value() {
    if (failure != null) {
      throw failure;
    }
    if (value == null) {
      try {
        value = parse();
      } catch (ExpressionException e) {
        failure = e;
        throw e;
      }
    }
    return value;
  }

  /** The number as the body wrote it, or null if it does not come from the body. */
  @Nullable String digitsOf(Object number) {
    return digits.get(number);
  }

  private Object parse() {
    try (JsonParser parser = JSON.createParser(bytes)) {
      if (parser.nextToken() == null) {
        throw new ExpressionException(NOT_JSON);
      }
      Object parsed = read(parser);
      if (parser.nextToken() != null) {
        throw new ExpressionException(NOT_JSON);
      }
      return parsed;
    } catch (StreamConstraintsException e) {
      throw new ExpressionException(
          "the body's JSON is nested too deeply, or has a name or a number that is too long");
    } catch (IOException e) {
      throw new ExpressionException(NOT_JSON);
    }
  }

  private Object read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> readObject(parser);
      case START_ARRAY -> readArray(parser);
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT -> readWholeNumber(parser);
      case VALUE_NUMBER_FLOAT -> readDouble(parser);
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> NullValue.NULL_VALUE;
    };
  }

  private Map<String, Object> readObject(JsonParser parser) throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      fields.put(name, read(parser));
    }
    return fields;
  }

  private List<Object> readArray(JsonParser parser) throws IOException {
    List<Object> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(read(parser));
    }
    return items;
  }

  private Object readWholeNumber(JsonParser parser) throws IOException {
    if (parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      return parser.getLongValue();
    }
    BigInteger number = parser.getBigIntegerValue();
    return number.signum() > 0 && number.bitLength() <= Long.SIZE
        ? UnsignedLong.valueOf(number)
        : readDouble(parser);
  }

  private Object readDouble(JsonParser parser) throws IOException {
    String text = parser.getText();
    Object number = Double.valueOf(text);
    digits.put(number, text);
    return number;
  }
}
