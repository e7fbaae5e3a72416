package dev.squirrelmq.cel;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.squirrelmq.Body;
import dev.squirrelmq.engine.spi.expression.ExpressionException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** Writes the value of an expression as JSON. */
final class JsonResult {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8).build();

  private final ByteArrayOutputStream bytes;
  private final JsonGenerator json;
  private final JsonData data;
  private final int maxSize;

  private JsonResult(ByteArrayOutputStream bytes, JsonGenerator json, JsonData data, int maxSize) {
    this.bytes = bytes;
    this.json = json;
    this.data = data;
    this.maxSize = maxSize;
  }

  static Body write(Object result, JsonData data, int maxSize) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      new JsonResult(bytes, json, data, maxSize).write(result);
    } catch (IOException e) {
      throw new ExpressionException("the result cannot be written as JSON");
    }
    return Body.of(bytes.toByteArray(), Body.JSON);
  }

  private void write(Object value) throws IOException {
    if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> field : map.entrySet()) {
        json.writeFieldName(field.getKey().toString());
        write(field.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof Collection<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        write(item);
      }
      json.writeEndArray();
    } else if (value instanceof Optional<?> optional) {
      write(optional.isPresent() ? optional.get() : NullValue.NULL_VALUE);
    } else {
      writeScalar(value);
    }
    if (bytes.size() + json.getOutputBuffered() > maxSize) {
      throw new ExpressionException("the result is larger than " + maxSize + " bytes");
    }
  }

  private void writeScalar(Object value) throws IOException {
    if (value instanceof String || value instanceof Instant) {
      json.writeString(value.toString());
    } else if (value instanceof Long || value instanceof UnsignedLong) {
      json.writeNumber(value.toString());
    } else if (value instanceof Double number) {
      String digits = data.digitsOf(value);
      json.writeNumber(digits != null ? digits : computed(number));
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof NullValue) {
      json.writeNull();
    } else if (value instanceof CelByteString binary) {
      json.writeBinary(binary.toByteArray());
    } else if (value instanceof Duration duration) {
      BigDecimal seconds =
          BigDecimal.valueOf(duration.toSeconds())
              .add(BigDecimal.valueOf(duration.toNanosPart(), 9));
      json.writeString(seconds.stripTrailingZeros().toPlainString() + "s");
    } else {
      throw new ExpressionException("the result holds a value that JSON has no form for");
    }
  }

  private static String computed(double number) {
    if (!Double.isFinite(number)) {
      throw new ExpressionException("the result holds a number that is not finite");
    }
    return Double.toString(number);
  }
}
