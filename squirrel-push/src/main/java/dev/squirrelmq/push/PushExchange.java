package dev.squirrelmq.push;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientConnection;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One request and its reply on one connection, within bounds. It runs on the connection's loop. */
final class PushExchange {
  /** A body is written in slices, so that a receiver that stops reading holds only one of them. */
  private static final int SLICE_BYTES = 64 * 1024;

  /** How long the rest of a reply may take once its status has decided the outcome. */
  private static final long LINGER_MILLIS = 1000;

  private static final int MOST_INTERIM_REPLIES = 100;

  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  private final Vertx vertx;
  private final Promise<ReceiverReply> reply = Promise.promise();
  private final Buffer replyBody = Buffer.buffer(0);
  private ByteBuffer unwritten = NOTHING;
  private @Nullable HttpClientResponse response;
  private int interimReplies;
  private long lingerTimer = -1;
  private boolean written;
  private boolean reusable;

  PushExchange(Vertx vertx) {
    this.vertx = vertx;
  }

  /** Fails only if no status has come. Once it has, whatever follows still makes a reply. */
  Future<ReceiverReply> send(HttpClientConnection connection, PushRequest push) {
    boolean needsBody = push.needsReplyBody();
    connection
        .request(new RequestOptions().setMethod(HttpMethod.POST).setURI(push.path()))
        .onComplete(
            request -> {
              request.headers().addAll(push.headers());
              request.exceptionHandler(this::abort);
              request.continueHandler(interim -> countInterimReply());
              request.earlyHintsHandler(interim -> countInterimReply());
              request.response().onComplete(head -> read(head, needsBody), this::abort);
              unwritten = push.body();
              write(request);
            },
            this::abort);
    return reply.future();
  }

  /** Ends the exchange with as much of the reply as has come. */
  void abort(Throwable cause) {
    if (response == null) {
      unwritten = NOTHING;
      reply.tryFail(cause);
    } else {
      finish(response, false);
    }
  }

  /** Whether the connection can carry another exchange, once this one has ended. */
  boolean allowsReuse() {
    return reusable;
  }

  /** The request is ended only when all is written: until then, Vert.x's idle timeout applies. */
  private void write(HttpClientRequest request) {
    int length = Math.min(unwritten.remaining(), SLICE_BYTES);
    Buffer slice =
        Buffer.buffer(length)
            .appendBytes(unwritten.array(), unwritten.arrayOffset() + unwritten.position(), length);
    unwritten.position(unwritten.position() + length);
    request
        .write(slice)
        .onSuccess(
            done -> {
              if (reply.future().isComplete()) {
                return;
              }
              if (unwritten.hasRemaining()) {
                write(request);
              } else {
                written = true;
                request.end();
              }
            });
  }

  private void countInterimReply() {
    if (++interimReplies == MOST_INTERIM_REPLIES) {
      abort(NoReply.down("too many interim replies"));
    }
  }

  private void read(HttpClientResponse head, boolean needsBody) {
    head.exceptionHandler(this::abort);
    if (reply.future().isComplete()) {
      return;
    }
    response = head;
    head.handler(chunk -> append(head, chunk)).endHandler(end -> finish(head, true));
    boolean empty =
        head.statusCode() == 204 || "0".equals(head.getHeader(HttpHeaders.CONTENT_LENGTH));
    if (!empty && !(needsBody && ReceiverReply.isSuccess(head.statusCode()))) {
      lingerTimer = vertx.setTimer(LINGER_MILLIS, id -> finish(head, false));
    }
  }

  private void append(HttpClientResponse head, Buffer chunk) {
    if (reply.future().isComplete()) {
      return;
    }
    int room = ReceiverReply.MOST_BYTES - replyBody.length();
    replyBody.appendBuffer(chunk, 0, Math.min(room, chunk.length()));
    if (chunk.length() > room) {
      finish(head, false);
    }
  }

  private void finish(HttpClientResponse head, boolean whole) {
    if (reply.future().isComplete()) {
      return;
    }
    vertx.cancelTimer(lingerTimer);
    unwritten = NOTHING;
    ReceiverReply result = new ReceiverReply(head.statusCode(), head.headers(), replyBody, whole);
    reusable =
        whole
            && written
            && result.status() >= 200
            && (head.version() == HttpVersion.HTTP_1_1
                ? !result.hasHeader("Connection", "close")
                : result.hasHeader("Connection", "keep-alive"));
    reply.complete(result);
  }
}
