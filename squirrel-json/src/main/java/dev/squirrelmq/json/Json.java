package dev.squirrelmq.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Expressions;
import dev.squirrelmq.Page;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads and writes the API's records, on the wire and in the store. */
public final class Json {
  /** How deep arrays and objects may nest in a request, a message's {@code data} included. */
  public static final int NESTING = 1000;

  private Json() {}

  /** Writes records, enums, instants and durations, and maps and collections of them. */
  public static byte[] write(Object value) {
    try {
      return ApiMapper.SHARED.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads what a user wrote, and throws {@link SquirrelException.Invalid} for an unknown field or a
   * value of the wrong kind. No text at all is an empty object, a null is an absent field, and
   * settings may come with their resource's read-only fields.
   */
  public static <T> T read(byte[] json, Class<T> type) {
    if (type == Envelope.class) {
      return type.cast(RequestParser.parse(json, EnvelopeJson::read));
    }
    if (type == Expressions.Trial.class) {
      return type.cast(RequestParser.parse(json, ExpressionJson::readTrial));
    }
    return StrictBinding.bind(request(json, type), type);
  }

  /** Any JSON value, with its numbers unrounded. A refusal names the field. */
  public static JsonNode tree(String field, byte[] json) {
    return ExactJson.read(field, json);
  }

  /** Reads one envelope, or an array of them. */
  public static Batch readBatch(byte[] json) {
    return RequestParser.parse(json, parser -> EnvelopeJson.readBatch(parser, EnvelopeJson::read));
  }

  /** Applies a JSON merge patch (RFC 7396), and reads the result as strictly as a request. */
  public static <T> T patch(T present, byte[] patch, Class<T> type) {
    JsonNode changes = request(patch, type);
    JsonNode before =
        type == Source.Settings.class
            ? tree("the source", write(present))
            : readReply(write(present), JsonNode.class);
    return StrictBinding.bind(MergePatch.apply(before, changes), type);
  }

  /** Reads what a node wrote. Unknown fields are skipped, because a newer node may send them. */
  public static <T> T readReply(byte[] json, Class<T> type) {
    if (type == Expressions.Result.class) {
      return type.cast(RequestParser.parse(json, ExpressionJson::readResult));
    }
    return type.cast(readReply(json, ApiMapper.SHARED.constructType(type)));
  }

  /** Reads a list reply with items of the given type. */
  public static <T> Page<T> readPage(byte[] json, Class<T> itemType) {
    JavaType type = ApiMapper.SHARED.getTypeFactory().constructParametricType(Page.class, itemType);
    Page<?> page = (Page<?>) readReply(json, type);
    List<?> items = Requests.required("items", page.items());
    return new Page<>(items.stream().map(itemType::cast).toList(), page.next(), page.searchedTo());
  }

  /**
   * The default mapper for trees and payloads. It writes the API's records as {@link #write} does;
   * read them with the methods of this class. It is shared: copy it to change its settings.
   */
  public static ObjectMapper mapper() {
    return PayloadMapper.SHARED;
  }

  private static JsonNode request(byte[] json, Class<?> type) {
    return RequestParser.parse(
        json, type == Source.Settings.class ? ScheduleData::readSource : RequestParser::value);
  }

  private static Object readReply(byte[] json, JavaType type) {
    try {
      return Requests.required("a reply", ApiMapper.SHARED.<Object>readValue(json, type));
    } catch (IOException e) {
      throw new SquirrelException.Invalid("the reply cannot be read: " + e.getMessage());
    }
  }

  /**
   * What was sent to be published.
   *
   * @param array false for a single envelope, which is answered by a single object
   */
  public record Batch(List<Envelope> envelopes, boolean array) {}
}
