package dev.squirrelmq.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.squirrelmq.Body;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Payloads as JSON, by Jackson. A string travels as text, and a byte array as it is. */
public final class JsonCodec implements PayloadCodec {
  private final @Nullable ObjectMapper given;

  /** Made on first use, when the application has finished setting up its mapper. */
  private volatile @Nullable PayloadWriter writer;

  /** Uses {@link Json#mapper()}, which knows {@code java.time} and skips unknown fields. */
  public JsonCodec() {
    this.given = null;
  }

  public JsonCodec(ObjectMapper mapper) {
    this.given = mapper;
  }

  @Override
  public Body encode(Object payload) {
    if (payload instanceof byte[] bytes) {
      return Body.of(bytes, Body.BINARY);
    }
    if (payload instanceof String text) {
      return Body.text(text);
    }
    try {
      return Body.of(writer().write(payload), Body.JSON);
    } catch (IOException e) {
      throw new SquirrelException.Invalid("the payload cannot be written as JSON: " + reason(e));
    }
  }

  @Override
  public Object decode(Body body, Type type) {
    if (type == Body.class) {
      return body;
    }
    if (type == byte[].class) {
      return body.bytes();
    }
    if (type == String.class && !isJsonString(body)) {
      return body.asText();
    }
    Object payload;
    try {
      payload = mapper().readValue(body.bytes(), mapper().constructType(type));
    } catch (IOException e) {
      throw unreadable(type, reason(e));
    }
    if (payload == null) {
      throw unreadable(type, "it is null");
    }
    return payload;
  }

  private PayloadWriter writer() {
    PayloadWriter made = writer;
    if (made == null) {
      made = new PayloadWriter(mapper());
      writer = made;
    }
    return made;
  }

  private ObjectMapper mapper() {
    return given == null ? Json.mapper() : given;
  }

  private static boolean isJsonString(Body body) {
    return body.contentType().startsWith(Body.JSON) && body.size() > 0 && body.bytes()[0] == '"';
  }

  private static SquirrelException unreadable(Type type, String reason) {
    return new SquirrelException.Invalid(
        "the body cannot be read as " + type.getTypeName() + ": " + reason);
  }

  private static String reason(IOException failure) {
    return String.valueOf(
        failure instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : failure.getMessage());
  }
}
