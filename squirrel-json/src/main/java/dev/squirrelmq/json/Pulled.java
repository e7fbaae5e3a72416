package dev.squirrelmq.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;

/** A message in a pull reply: {@code body} if its bytes are text, else {@code bodyBase64}. */
final class Pulled {
  private Pulled() {}

  static Message read(Fields fields) {
    Binder binder = Binder.LENIENT;
    String text = binder.field(fields, "body", String.class);
    byte[] bytes =
        text != null
            ? text.getBytes(UTF_8)
            : Base64.getDecoder().decode(binder.required(fields, "bodyBase64", String.class));
    return new Message(
        binder.required(fields, "id", String.class),
        binder.required(fields, "topic", String.class),
        Body.of(bytes, binder.required(fields, "contentType", String.class)),
        binder.required(fields, "publishedAt", Instant.class),
        binder.required(fields, "publishedBy", String.class),
        binder.field(fields, "tenant", String.class),
        binder.field(fields, "orderKey", String.class),
        binder.strings(fields, "headers"),
        binder.field(fields, "traceparent", String.class));
  }

  static void write(JsonGenerator out, Message message) throws IOException {
    byte[] bytes = message.body().bytes();
    if (writeUpToBody(out, message)) {
      out.writeUTF8String(bytes, 0, bytes.length);
    } else {
      out.writeBinary(bytes);
    }
    out.writeEndObject();
  }

  /** Writes all that comes before the body's value, and tells whether that value is text. */
  static boolean writeUpToBody(JsonGenerator out, Message message) throws IOException {
    out.writeStartObject();
    out.writeStringField("id", message.id());
    out.writeStringField("topic", message.topic());
    out.writeStringField("contentType", message.body().contentType());
    Printer.field(out, "publishedAt", message.publishedAt());
    out.writeStringField("publishedBy", message.publishedBy());
    Printer.field(out, "tenant", message.tenant());
    Printer.field(out, "orderKey", message.orderKey());
    Printer.field(out, "headers", message.headers());
    Printer.field(out, "traceparent", message.traceparent());
    boolean text = Utf8.isValid(message.body().bytes());
    out.writeFieldName(text ? "body" : "bodyBase64");
    return text;
  }
}
