package dev.squirrelmq.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Limits;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Messages to publish. Whichever field carries a body, its bytes arrive unchanged. */
final class Envelopes {
  private static final Set<String> FIELDS = Shape.of(Schemas.WireEnvelope.class).names;
  private static final Set<String> BODIES = Set.of("data", "body", "bodyBase64");

  private Envelopes() {}

  static Json.Batch readBatch(Scanner scanner) throws IOException {
    return readBatch(scanner, Envelopes::read);
  }

  /** One item or an array of them. An error names the index. */
  static Json.Batch readBatch(Scanner scanner, Scanner.Reading<Envelope> item) throws IOException {
    if (!scanner.atArray()) {
      return new Json.Batch(List.of(item.from(scanner)), false);
    }
    List<Envelope> envelopes = new ArrayList<>();
    while (scanner.nextItem()) {
      if (envelopes.size() == Limits.BATCH) {
        throw SquirrelException.Invalid.tooLarge(
            "the array holds more than " + Limits.BATCH + " messages");
      }
      try {
        envelopes.add(item.from(scanner));
      } catch (SquirrelException e) {
        throw e.at("messages[" + envelopes.size() + "]");
      }
    }
    return new Json.Batch(envelopes, true);
  }

  static Envelope read(Scanner scanner) throws IOException {
    Fields fields = new Fields("", scanner.value(BODIES::contains));
    fields.refuseUnknown(FIELDS, List.of());
    Binder binder = Binder.STRICT;
    return new Envelope(
        binder.required(fields, "topic", String.class),
        body(fields, binder.field(fields, "contentType", String.class)),
        binder.field(fields, "idempotencyKey", String.class),
        binder.field(fields, "delay", Duration.class),
        binder.field(fields, "deliverAt", Instant.class),
        binder.field(fields, "ttl", Duration.class),
        binder.field(fields, "orderKey", String.class),
        binder.field(fields, "tenant", String.class),
        binder.strings(fields, "headers"),
        requireNonNullElse(binder.field(fields, "mandatory", Boolean.class), false),
        binder.field(fields, "traceparent", String.class));
  }

  static void write(JsonGenerator out, Envelope envelope) throws IOException {
    out.writeStartObject();
    out.writeStringField("topic", envelope.topic());
    writeBody(out, envelope.body());
    Printer.fieldIfSet(out, "idempotencyKey", envelope.idempotencyKey());
    Printer.fieldIfSet(out, "delay", envelope.delay());
    Printer.fieldIfSet(out, "deliverAt", envelope.deliverAt());
    Printer.fieldIfSet(out, "ttl", envelope.ttl());
    Printer.fieldIfSet(out, "orderKey", envelope.orderKey());
    Printer.fieldIfSet(out, "tenant", envelope.tenant());
    Printer.fieldIfSet(out, "headers", envelope.headers().isEmpty() ? null : envelope.headers());
    Printer.fieldIfSet(out, "mandatory", envelope.mandatory() ? true : null);
    Printer.fieldIfSet(out, "traceparent", envelope.traceparent());
    out.writeEndObject();
  }

  /** A verbatim field, unless it is absent or null. */
  static @Nullable Slice given(Fields fields, String name) {
    return fields.get(name) instanceof Slice slice && !slice.isNull() ? slice : null;
  }

  private static Body body(Fields fields, @Nullable String type) {
    Slice text = given(fields, "body");
    Slice binary = given(fields, "bodyBase64");
    // A null is data too, but not beside another body: generated clients write every field.
    boolean hasData = given(fields, "data") != null;
    if (text == null && binary == null && fields.get("data") instanceof Slice data) {
      return Body.of(data.bytes(), requireNonNullElse(type, Body.JSON));
    }
    if (text != null && binary == null && !hasData) {
      return Body.of(text.text("body"), requireNonNullElse(type, Body.TEXT));
    }
    if (binary != null && text == null && !hasData) {
      return Body.of(binary.base64("bodyBase64"), requireNonNullElse(type, Body.BINARY));
    }
    throw new SquirrelException.Invalid("give exactly one of data, body and bodyBase64");
  }

  private static void writeBody(JsonGenerator out, Body body) throws IOException {
    byte[] bytes = body.bytes();
    String implied;
    if (body.contentType().equals(Body.JSON) && fitsAsData(bytes)) {
      implied = Body.JSON;
      out.writeFieldName("data");
      out.writeRawValue(body.asText());
    } else if (isShorterAsText(bytes) && Utf8.isValid(bytes)) {
      implied = Body.TEXT;
      out.writeFieldName("body");
      out.writeUTF8String(bytes, 0, bytes.length);
    } else {
      implied = Body.BINARY;
      out.writeBinaryField("bodyBase64", bytes);
    }
    if (!body.contentType().equals(implied)) {
      out.writeStringField("contentType", body.contentType());
    }
  }

  /** Whether the bytes are one JSON value with nothing around it, and can nest in a batch. */
  private static boolean fitsAsData(byte[] bytes) {
    if (bytes.length == 0 || bytes[0] <= ' ' || Slice.isWhiteSpace(bytes[bytes.length - 1])) {
      return false;
    }
    int openings = 0;
    for (byte b : bytes) {
      openings += b == '[' || b == '{' ? 1 : 0;
    }
    try {
      return openings <= Json.NESTING - 2
          && Scanner.scan(bytes, Scanner.REQUEST_VALUES, Scanner::skip);
    } catch (SquirrelException malformed) {
      return false;
    }
  }

  /** Whether escapes add less than the third that base64 does. */
  private static boolean isShorterAsText(byte[] bytes) {
    int added = 0;
    for (byte b : bytes) {
      if (b == '"' || b == '\\' || b == '\n') {
        added++;
      } else if (b >= 0 && b < ' ') {
        added += 5;
      }
    }
    return added <= bytes.length / 3;
  }
}
