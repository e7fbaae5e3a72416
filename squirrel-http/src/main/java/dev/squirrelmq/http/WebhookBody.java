package dev.squirrelmq.http;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.webhook.WebhookCall;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The body of a request to a webhook source, exactly as it was sent. Memory is taken only for bytes
 * that have arrived, because anyone can announce a large body. Used on the event loop.
 */
final class WebhookBody {
  /** About what a connection and a request take besides headers and body. */
  private static final int OVERHEAD = 8 * 1024;

  /** The headers are held twice: by the server, and by the call. */
  private static final int HEADER_COPIES = 2;

  private static final byte[] EMPTY = {};

  private final WebhookCall call;
  private final int limit;
  private final UnverifiedBodies budget;
  private final Consumer<SquirrelException> stopReading;
  private int announced;
  private byte[] bytes = EMPTY;
  private int size;

  WebhookBody(
      WebhookCall call,
      int limit,
      UnverifiedBodies budget,
      Consumer<SquirrelException> stopReading) {
    this.call = call;
    this.limit = limit;
    this.budget = budget;
    this.stopReading = stopReading;
  }

  void begin(RequestHead head) {
    RequestBody.requirePlainTransfer(head);
    String length = head.header(HttpHeaders.CONTENT_LENGTH);
    long given = length == null ? limit : Long.parseLong(length);
    if (given > limit) {
      throw RequestBody.tooLarge("has " + given + " bytes", limit);
    }
    announced = (int) given;
    budget.grow(this, OVERHEAD + (long) HEADER_COPIES * head.bytes());
  }

  void append(Buffer chunk) {
    byte[] piece = chunk.getBytes();
    int needed = size + piece.length;
    if (needed > limit) {
      throw RequestBody.tooLarge("goes on past the limit", limit);
    }
    int before = bytes.length;
    if (needed > before) {
      bytes = Arrays.copyOf(bytes, Math.max(needed, Math.min(announced, 2 * before)));
    }
    System.arraycopy(piece, 0, bytes, size, piece.length);
    size = needed;
    call.update(piece);
    budget.grow(this, bytes.length - before);
  }

  byte[] take() {
    byte[] taken = bytes.length == size ? bytes : Arrays.copyOf(bytes, size);
    drop();
    return taken;
  }

  /** Frees the bytes, since the connection may keep this object until its next request. */
  void drop() {
    bytes = EMPTY;
  }

  void evict() {
    stopReading.accept(
        Problems.nodeBusy("too many webhook requests are arriving, and this one was the oldest"));
  }
}
