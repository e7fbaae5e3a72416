package dev.squirrelmq.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Expressions;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The trial of an expression. Its sample and its result pass as text, so no number is rounded. */
final class ExpressionJson {
  private static final String MESSAGE = "message";
  private static final String RESULT = "result";
  private static final String ERROR = "error";
  private static final String SAMPLE_TOPIC = "sample";

  private ExpressionJson() {}

  static Expressions.Trial readTrial(RequestParser parser) throws IOException {
    JsonNode fields = parser.value(Set.of(MESSAGE));
    RawValue sample = RawValue.unlessNull(takeRaw(fields, MESSAGE));
    Trial given = StrictBinding.bind(fields, Trial.class);
    return new Expressions.Trial(
        given.when(),
        given.transform(),
        given.messageId(),
        sample == null ? null : envelope(sample),
        given.key());
  }

  static Expressions.Result readResult(RequestParser parser) throws IOException {
    JsonNode fields = parser.value(Set.of(RESULT));
    RawValue result = takeRaw(fields, RESULT);
    return result == null
        ? new Expressions.Result(null, Requests.required(ERROR, fields.path(ERROR).textValue()))
        : new Expressions.Result(new String(result.bytes(), UTF_8), null);
  }

  private static Envelope envelope(RawValue sample) {
    try {
      return RequestParser.parse(sample.bytes(), parser -> EnvelopeJson.read(parser, SAMPLE_TOPIC));
    } catch (SquirrelException e) {
      throw e.at(MESSAGE);
    }
  }

  private static @Nullable RawValue takeRaw(JsonNode fields, String name) {
    return fields instanceof ObjectNode object && object.remove(name) instanceof POJONode raw
        ? (RawValue) raw.getPojo()
        : null;
  }

  /** The fields as they are on the wire. The message has been taken out before. */
  record Trial(
      @Nullable String when,
      @Nullable String transform,
      @Nullable String messageId,
      @Nullable String message,
      @Nullable String key) {}

  static final class ResultSerializer extends JsonSerializer<Expressions.Result> {
    @Override
    public void serialize(Expressions.Result result, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeStartObject();
      if (result.result() != null) {
        out.writeFieldName(RESULT);
        out.writeRawValue(result.result());
      } else {
        out.writeStringField(ERROR, result.error());
      }
      out.writeEndObject();
    }
  }
}
