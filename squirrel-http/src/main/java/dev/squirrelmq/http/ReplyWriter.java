package dev.squirrelmq.http;

import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.Iterator;

/** Writes a reply to its client. Each piece waits until the piece before it has been sent. */
final class ReplyWriter {
  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final ClientConnection client;
  private final Context context;
  private final ApiReply reply;
  private final Iterator<byte[]> pieces;
  private final boolean keepAlive;
  private final Runnable whenOver;

  ReplyWriter(
      HttpServerRequest request,
      ClientConnection client,
      Context context,
      ApiReply reply,
      boolean keepAlive,
      Runnable whenOver) {
    this.request = request;
    this.response = request.response();
    this.client = client;
    this.context = context;
    this.reply = reply;
    this.pieces = reply.pieces();
    this.keepAlive = keepAlive;
    this.whenOver = whenOver;
  }

  void start() {
    response.setStatusCode(reply.status());
    if (request.method().equals(HttpMethod.GET)) {
      response.putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
      response.putHeader("X-Content-Type-Options", "nosniff");
    }
    reply.headers().forEach(response::putHeader);
    if (reply.length() > 0) {
      response.putHeader(HttpHeaders.CONTENT_LENGTH, Integer.toString(reply.length()));
    }
    if (!keepAlive) {
      response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    }
    client.waitForClient();
    writeNext();
  }

  private void writeNext() {
    if (response.closed()) {
      end(false);
      return;
    }
    Buffer piece = Buffer.buffer(pieces.next());
    if (!pieces.hasNext()) {
      response.end(piece).onComplete(written -> end(written.succeeded()));
      return;
    }
    if (reply.length() == ApiReply.UNKNOWN_LENGTH && !response.headWritten()) {
      response.setChunked(true);
    }
    response
        .write(piece)
        .onFailure(lost -> end(false))
        .onSuccess(
            written -> {
              client.moved(piece.length());
              context.runOnContext(next -> writeNext());
            });
  }

  private void end(boolean sent) {
    if (!sent) {
      reply.notSent();
    }
    whenOver.run();
    if (!sent) {
      client.close();
    } else if (!keepAlive) {
      client.endOutput();
    }
  }
}
