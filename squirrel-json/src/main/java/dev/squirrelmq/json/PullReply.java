package dev.squirrelmq.json;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.squirrelmq.Delivery;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * {@link Replies.Deliveries} as JSON, a piece at a time. Escapes can make text six times as long,
 * so a large reply is never held whole.
 */
public final class PullReply implements Iterator<byte[]> {
  /** A multiple of three, so that base64 pads only a body's last piece. */
  private static final int PIECE = 96 * 1024;

  private final Iterator<Delivery> deliveries;
  private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
  private final JsonGenerator out;
  private byte @Nullable [] longBody;
  private boolean text;
  private int written;
  private boolean ended;

  public PullReply(List<Delivery> deliveries) {
    this.deliveries = deliveries.iterator();
    try {
      out = ApiMapper.SHARED.getFactory().createGenerator(piece);
      out.writeStartObject();
      out.writeArrayFieldStart("deliveries");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean hasNext() {
    return !ended;
  }

  @Override
  public byte[] next() {
    if (ended) {
      throw new NoSuchElementException();
    }
    try {
      while (!ended && piece.size() < PIECE) {
        advance();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] bytes = piece.toByteArray();
    piece.reset();
    return bytes;
  }

  private void advance() throws IOException {
    if (longBody != null) {
      continueBody(longBody);
    } else if (deliveries.hasNext()) {
      begin(deliveries.next());
    } else {
      out.writeEndArray();
      out.writeEndObject();
      out.close();
      ended = true;
    }
  }

  private void begin(Delivery delivery) throws IOException {
    out.writeStartObject();
    out.writeStringField("receipt", delivery.receipt());
    out.writeNumberField("attempt", delivery.attempt());
    out.writeFieldName("message");
    if (delivery.message().body().size() <= PIECE) {
      MessageJson.write(out, delivery.message());
      out.writeEndObject();
      return;
    }
    text = MessageJson.writeUpToBody(out, delivery.message());
    out.writeRawValue("\"");
    out.flush();
    longBody = delivery.message().body().bytes();
    written = 0;
  }

  /**
   * A generator cannot write part of a string, so each part is written as a whole string, and its
   * quotes are cut off.
   */
  private void continueBody(byte[] body) throws IOException {
    int length = Math.min(PIECE, body.length - written);
    ByteArrayOutputStream quoted = new ByteArrayOutputStream(length);
    try (JsonGenerator part = ApiMapper.SHARED.getFactory().createGenerator(quoted)) {
      if (text) {
        part.writeUTF8String(body, written, length);
      } else {
        part.writeBinary(body, written, length);
      }
    }
    piece.write(quoted.toByteArray(), 1, quoted.size() - 2);
    written += length;
    if (written == body.length) {
      longBody = null;
      out.writeRaw('"');
      out.writeEndObject();
      out.writeEndObject();
    }
  }
}
