package dev.squirrelmq.spring.setup;

import dev.squirrelmq.Body;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.JsonCodec;
import java.lang.reflect.Type;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Payloads through the application's Jackson 3 mapper. Text and bytes need no mapper. */
record Jackson3Codec(JsonMapper mapper) implements PayloadCodec {
  private static final Set<Type> PLAIN_TYPES = Set.of(String.class, byte[].class, Body.class);
  private static final PayloadCodec PLAIN = new JsonCodec();

  Jackson3Codec {
    mapper = Jackson3TypeIds.addTo(mapper);
  }

  @Override
  public Body encode(Object payload) {
    if (PLAIN_TYPES.contains(payload.getClass())) {
      return PLAIN.encode(payload);
    }
    try {
      return Body.of(mapper.writeValueAsBytes(payload), Body.JSON);
    } catch (JacksonException e) {
      throw new SquirrelException.Invalid(
          "the mapper cannot write the payload: " + e.getOriginalMessage());
    }
  }

  @Override
  public Object decode(Body body, Type type) {
    if (PLAIN_TYPES.contains(type)) {
      return PLAIN.decode(body, type);
    }
    String reason = "it is null";
    try {
      Object payload = mapper.readValue(body.bytes(), mapper.constructType(type));
      if (payload != null) {
        return payload;
      }
    } catch (JacksonException e) {
      reason = e.getOriginalMessage();
    }
    throw new SquirrelException.Invalid(
        "the body cannot be read as " + type.getTypeName() + ": " + reason);
  }
}
