package dev.squirrelmq.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Message;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * CloudEvents 1.0 as messages: {@code type} is the topic, {@code source} and {@code id} make the
 * idempotency key, and each attribute becomes the header {@code ce-NAME}.
 */
public final class CloudEvents {
  public static final String HEADER_PREFIX = "ce-";

  private static final String DATA = "data";
  private static final String DATA_BASE64 = "data_base64";
  private static final String CONTENT_TYPE = "datacontenttype";
  private static final Set<String> DATA_FIELDS = Set.of(DATA, DATA_BASE64);
  private static final Set<String> TEXT_ATTRIBUTES =
      Set.of("specversion", "id", "source", "type", CONTENT_TYPE);
  private static final Pattern ATTRIBUTE = Pattern.compile("[a-z0-9]+");
  private static final Pattern JSON_TYPE =
      Pattern.compile("[^/;]+/([^;]*\\+)?json\\s*(;.*)?", Pattern.CASE_INSENSITIVE);

  private CloudEvents() {}

  /** An event in binary mode, whose content type is its body's. */
  public static Envelope of(Map<String, String> attributes, Body body) {
    String version = required(attributes, "specversion");
    if (!version.equals("1.0")) {
      throw Rules.broken("specversion", version, "must be 1.0");
    }
    String type = required(attributes, "type");
    Rules.topic("type", type);
    Envelope.Builder envelope =
        Envelope.builder(type, body)
            .idempotencyKey(key(required(attributes, "source"), required(attributes, "id")))
            .traceparent(attributes.get("traceparent"));
    attributes.forEach(
        (name, value) -> {
          if (!ATTRIBUTE.matcher(name).matches()) {
            throw Rules.broken("the attribute", name, "must be named with a-z and 0-9 only");
          }
          if (name.equals(CONTENT_TYPE)) {
            throw new SquirrelException.Invalid("in binary mode, datacontenttype is Content-Type");
          }
          envelope.header(HEADER_PREFIX + name, name.equals("time") ? time(value) : value);
        });
    return envelope.build().withTracestate(attributes.get(Message.TRACE_STATE));
  }

  /** One event in the JSON format. */
  public static Envelope structured(byte[] json) {
    return RequestParser.parse(json, CloudEvents::read);
  }

  /** An array of events in the JSON format. */
  public static List<Envelope> batch(byte[] json) {
    return RequestParser.parse(
        json,
        parser -> {
          if (!parser.atArray()) {
            throw new SquirrelException.Invalid("a batch of CloudEvents must be a JSON array");
          }
          return EnvelopeJson.readBatch(parser, CloudEvents::read).envelopes();
        });
  }

  private static Envelope read(RequestParser parser) throws IOException {
    JsonNode event = parser.value(DATA_FIELDS);
    StrictBinding.requireObject(event);
    Map<String, String> attributes = new LinkedHashMap<>();
    for (Iterator<String> names = event.fieldNames(); names.hasNext(); ) {
      String name = names.next();
      JsonNode value = event.get(name);
      if (value.isNull() || DATA_FIELDS.contains(name)) {
        continue;
      }
      boolean extension = !TEXT_ATTRIBUTES.contains(name);
      if (!value.isTextual() && !(extension && (value.isBoolean() || value.isInt()))) {
        String wanted = extension ? "a string, a 32-bit integer or a boolean" : "a string";
        throw StrictBinding.wrongKind("the attribute " + Rules.quote(name), value, wanted);
      }
      attributes.put(name, value.asText());
    }
    String type = attributes.remove(CONTENT_TYPE);
    return of(attributes, body(raw(event, DATA), raw(event, DATA_BASE64), type));
  }

  private static @Nullable RawValue raw(JsonNode event, String field) {
    return event.get(field) instanceof POJONode node ? (RawValue) node.getPojo() : null;
  }

  private static Body body(
      @Nullable RawValue data, @Nullable RawValue binary, @Nullable String type) {
    if (binary != null && !binary.isNull()) {
      if (RawValue.unlessNull(data) != null) {
        throw new SquirrelException.Invalid("data and data_base64 exclude each other: give one");
      }
      return Body.of(binary.base64(DATA_BASE64), requireNonNullElse(type, Body.BINARY));
    }
    if (data != null) {
      if (type == null || JSON_TYPE.matcher(type).matches()) {
        return Body.of(data.bytes(), requireNonNullElse(type, Body.JSON));
      }
      if (!data.isNull()) {
        return Body.of(data.text("data of the type " + Rules.quote(type)), type);
      }
    }
    return Body.of(new byte[0], requireNonNullElse(type, Body.BINARY));
  }

  /** Rewrites the time as strict RFC 3339, which is all that CloudEvents libraries read. */
  private static String time(String given) {
    Scalars.instant("time", given);
    return Scalars.rfc3339("time", given);
  }

  /** The source and the id as text if that is short and unambiguous, or else their digest. */
  private static String key(String source, String id) {
    String plain = source + " " + id;
    if (source.indexOf(' ') < 0
        && plain.getBytes(UTF_8).length <= Limits.LABEL_BYTES
        && plain.chars().noneMatch(Character::isISOControl)) {
      return plain;
    }
    try {
      byte[] both = (source.length() + " " + plain).getBytes(UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(both));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String required(Map<String, String> attributes, String name) {
    String value = attributes.get(name);
    if (value == null || value.isEmpty()) {
      throw new SquirrelException.Invalid(
          "a CloudEvent needs the attribute "
              + name
              + " (in binary mode, the header ce-"
              + name
              + ")");
    }
    return value;
  }
}
