package dev.squirrelmq.http;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.SquirrelException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/** A request's body, within its limit both as sent and as inflated. */
final class RequestBody {
  private static final byte[] EMPTY = {};
  private static final int FIRST_CAPACITY = 4096;

  private final int limit;
  private final MemoryReservation memory;
  private final boolean compressed;
  private final int announced;
  private byte[] bytes = EMPTY;
  private int size;

  RequestBody(RequestHead head, int limit, MemoryReservation memory) {
    this.limit = limit;
    this.memory = memory;
    this.compressed = isGzip(head);
    String length = head.header(HttpHeaders.CONTENT_LENGTH);
    long given = length == null ? 0 : Long.parseLong(length);
    if (given > limitAsSent()) {
      throw tooLarge("has " + given + " bytes", limit);
    }
    this.announced = (int) given;
  }

  /** Zero if the client has not said. */
  int announcedSize() {
    return announced;
  }

  int size() {
    return size;
  }

  boolean isCompressed() {
    return compressed;
  }

  void append(Buffer chunk) {
    int needed = size + chunk.length();
    if (needed > limitAsSent()) {
      throw tooLarge("goes on past the limit", limit);
    }
    if (needed > bytes.length) {
      int doubled = Math.min(limitAsSent(), Math.max(FIRST_CAPACITY, 2 * bytes.length));
      int capacity = Math.max(needed, announced > 0 ? announced : doubled);
      memory.coverNow(capacity);
      bytes = Arrays.copyOf(bytes, capacity);
    }
    chunk.getBytes(bytes, size);
    size = needed;
  }

  /** Returns the bytes and drops this reference, so that they can be freed after parsing. */
  byte[] take() {
    byte[] taken = bytes;
    bytes = EMPTY;
    if (compressed && size > 0) {
      return inflate(taken);
    }
    return taken.length == size ? taken : Arrays.copyOf(taken, size);
  }

  private byte[] inflate(byte[] gzip) {
    try (InputStream inflating = new GZIPInputStream(new ByteArrayInputStream(gzip, 0, size))) {
      byte[] plain = inflating.readNBytes(limit + 1);
      if (plain.length > limit) {
        throw tooLarge("inflates past the limit", limit);
      }
      memory.coverNow(plain.length);
      return plain;
    } catch (IOException e) {
      throw new SquirrelException.Invalid(
          400, "malformed-gzip", "Content-Encoding is gzip, but the body is not whole, valid gzip");
    }
  }

  /** Gzip makes random bytes slightly longer. */
  private int limitAsSent() {
    return compressed ? limit + limit / 256 + 1024 : limit;
  }

  static SquirrelException tooLarge(String finding, int limit) {
    return SquirrelException.Invalid.tooLarge(
        "the body " + finding + "; at most " + limit + " bytes are allowed");
  }

  static void requirePlainTransfer(RequestHead head) {
    String transfer = head.header(HttpHeaders.TRANSFER_ENCODING);
    if (transfer != null && !transfer.equalsIgnoreCase("chunked")) {
      throw Problems.unsupported("Transfer-Encoding", transfer, "must be chunked");
    }
  }

  private static boolean isGzip(RequestHead head) {
    requirePlainTransfer(head);
    String encoding = requireNonNullElse(head.single("Content-Encoding"), "");
    return switch (encoding.toLowerCase(Locale.ROOT)) {
      case "", "identity" -> false;
      case "gzip", "x-gzip" -> true;
      default ->
          throw Problems.unsupported("Content-Encoding", encoding, "must be gzip or identity");
    };
  }
}
