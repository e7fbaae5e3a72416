package dev.squirrelmq.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message in a pull reply: {@code body} if its bytes are text, else {@code bodyBase64}. */
final class MessageJson {
  private MessageJson() {}

  static void write(JsonGenerator out, Message message) throws IOException {
    byte[] bytes = message.body().bytes();
    if (writeUpToBody(out, message)) {
      out.writeUTF8String(bytes, 0, bytes.length);
    } else {
      writeBase64(out, bytes);
    }
    out.writeEndObject();
  }

  /** The JDK's encoder is several times as fast as Jackson's. */
  static void writeBase64(JsonGenerator out, byte[] bytes) throws IOException {
    byte[] encoded = Base64.getEncoder().encode(bytes);
    out.writeRawUTF8String(encoded, 0, encoded.length);
  }

  /** Writes all that comes before the body's value, and tells whether that value is text. */
  static boolean writeUpToBody(JsonGenerator out, Message message) throws IOException {
    out.writeStartObject();
    out.writeStringField("id", message.id());
    out.writeStringField("topic", message.topic());
    out.writeStringField("contentType", message.body().contentType());
    out.writeStringField("publishedAt", Scalars.text(message.publishedAt()));
    out.writeStringField("publishedBy", message.publishedBy());
    out.writeStringField("tenant", message.tenant());
    out.writeStringField("orderKey", message.orderKey());
    out.writeObjectFieldStart("headers");
    for (Map.Entry<String, String> header : message.headers().entrySet()) {
      out.writeStringField(header.getKey(), header.getValue());
    }
    out.writeEndObject();
    out.writeStringField("traceparent", message.traceparent());
    boolean text = Utf8.isValid(message.body().bytes());
    out.writeFieldName(text ? "body" : "bodyBase64");
    return text;
  }

  /** The fields as they are on the wire. */
  record Fields(
      String id,
      String topic,
      String contentType,
      @Nullable String body,
      @Nullable String bodyBase64,
      Instant publishedAt,
      String publishedBy,
      @Nullable String tenant,
      @Nullable String orderKey,
      @Nullable Map<String, String> headers,
      @Nullable String traceparent) {
    Message toMessage() {
      byte[] bytes =
          body != null
              ? body.getBytes(UTF_8)
              : Base64.getDecoder().decode(Requests.required("body", bodyBase64));
      return new Message(
          id,
          topic,
          Body.of(bytes, contentType),
          publishedAt,
          publishedBy,
          tenant,
          orderKey,
          headers == null ? Map.of() : Collections.unmodifiableMap(headers),
          traceparent);
    }
  }

  static final class Serializer extends JsonSerializer<Message> {
    @Override
    public void serialize(Message message, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      write(out, message);
    }
  }

  static final class FromFields extends StdConverter<Fields, Message> {
    @Override
    public Message convert(Fields fields) {
      return fields.toMessage();
    }
  }
}
