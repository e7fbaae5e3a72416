package dev.squirrelmq.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.squirrelmq.Durations;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Violation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Teaches Jackson the API's forms of durations, instants, enum values and real numbers. */
final class ScalarModule {
  private ScalarModule() {}

  static SimpleModule create() {
    return new SimpleModule("squirrel-scalars")
        .addSerializer(Duration.class, new ToText<>(Durations::format))
        .addSerializer(Instant.class, new ToText<>(Scalars::text))
        .addSerializer(Enum.class, new ToText<>(Scalars::name))
        .addSerializer(Double.class, new ShortestNumber())
        .addDeserializer(Duration.class, new FromText<>(Duration.class, Durations::parse))
        .addDeserializer(Instant.class, new FromText<>(Instant.class, Scalars::instant))
        .setDeserializerModifier(new Enums());
  }

  /** Text that breaks its type's rule. The message lacks the field's name, which Jackson adds. */
  static final class BrokenRule extends JsonMappingException {
    private static final long serialVersionUID = 1L;

    private final SquirrelException refusal;

    BrokenRule(JsonParser parser, SquirrelException refusal) {
      super(parser, refusal.detail());
      this.refusal = refusal;
    }

    SquirrelException at(String field) {
      Violation broken = refusal.violation();
      return new SquirrelException.Invalid(field + refusal.detail())
          .because(broken == null ? null : new Violation(field, broken.rule(), broken.values()));
    }
  }

  private static final class ToText<T> extends JsonSerializer<T> {
    private final Function<T, String> format;

    ToText(Function<T, String> format) {
      this.format = format;
    }

    @Override
    public void serialize(T value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeString(format.apply(value));
    }
  }

  private static final class FromText<T> extends JsonDeserializer<T> {
    private final Class<T> type;
    private final BiFunction<String, String, T> parseFieldAndText;

    FromText(Class<T> type, BiFunction<String, String, T> parseFieldAndText) {
      this.type = type;
      this.parseFieldAndText = parseFieldAndText;
    }

    @Override
    public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
      if (!parser.hasToken(JsonToken.VALUE_STRING)) {
        return type.cast(context.handleUnexpectedToken(type, parser));
      }
      try {
        return parseFieldAndText.apply("", parser.getText());
      } catch (SquirrelException refusal) {
        throw new BrokenRule(parser, refusal);
      }
    }
  }

  private static final class Enums extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonDeserializer<?> modifyEnumDeserializer(
        DeserializationConfig config,
        JavaType type,
        BeanDescription bean,
        JsonDeserializer<?> own) {
      return of(type.getRawClass());
    }

    private static <E> JsonDeserializer<E> of(Class<E> type) {
      return new FromText<>(type, (field, text) -> Scalars.constant(field, text, type));
    }
  }

  /** Writes 2.0 as 2. */
  private static final class ShortestNumber extends JsonSerializer<Double> {
    @Override
    public void serialize(Double value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      if (value == Math.rint(value) && Math.abs(value) < 1e15) {
        out.writeNumber(value.longValue());
      } else {
        out.writeNumber(value);
      }
    }
  }
}
