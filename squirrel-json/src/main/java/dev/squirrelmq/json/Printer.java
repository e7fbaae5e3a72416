package dev.squirrelmq.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.TreeNode;
import dev.squirrelmq.Durations;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Message;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values in the form that {@link Binder} reads. */
final class Printer {
  private Printer() {}

  static void print(JsonGenerator out, @Nullable Object value) throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Envelope envelope) {
      Envelopes.write(out, envelope);
    } else if (value instanceof Message message) {
      Pulled.write(out, message);
    } else if (value instanceof Record) {
      out.writeStartObject();
      fields(out, value);
      out.writeEndObject();
    } else if (value instanceof Enum<?> constant) {
      out.writeString(Scalars.name(constant));
    } else if (value instanceof Instant instant) {
      out.writeString(Scalars.text(instant));
    } else if (value instanceof Duration duration) {
      out.writeString(Durations.format(duration));
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (value instanceof Number number) {
      number(out, number);
    } else if (value instanceof Collection<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        print(out, item);
      }
      out.writeEndArray();
    } else if (value instanceof Map<?, ?> entries) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        field(out, entry.getKey().toString(), entry.getValue());
      }
      out.writeEndObject();
    } else if (value instanceof TreeNode) {
      out.writeRawValue(value.toString());
    } else {
      throw new IllegalArgumentException(value.getClass() + " has no JSON form");
    }
  }

  static void field(JsonGenerator out, String name, @Nullable Object value) throws IOException {
    out.writeFieldName(name);
    print(out, value);
  }

  static void fieldIfSet(JsonGenerator out, String name, @Nullable Object value)
      throws IOException {
    if (value != null) {
      field(out, name, value);
    }
  }

  private static void fields(JsonGenerator out, Object record) throws IOException {
    Shape shape = Shape.of(record.getClass());
    fieldIfSet(out, Shape.TYPE, shape.targetType);
    for (Shape.Part part : shape.parts) {
      Object value = part.of(record);
      if (part.flattened) {
        fields(out, requireNonNull(value));
      } else if (value != null || !part.occasional) {
        field(out, part.name, value);
      }
    }
  }

  private static void number(JsonGenerator out, Number number) throws IOException {
    if (number instanceof Integer
        || number instanceof Long
        || (number instanceof Double real && real == Math.rint(real) && Math.abs(real) < 1e15)) {
      out.writeNumber(number.longValue());
    } else {
      out.writeNumber(number.toString());
    }
  }
}
