package dev.squirrelmq.http;

import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.Iterator;

/** The way of a reply to its client: each piece waits until the one before has left. */
final class Download {
  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final Link link;
  private final Context context;
  private final Reply reply;
  private final Iterator<byte[]> pieces;
  private final boolean keepAlive;
  private final Runnable whenOver;

  Download(
      HttpServerRequest request,
      Link link,
      Context context,
      Reply reply,
      boolean keepAlive,
      Runnable whenOver) {
    this.request = request;
    this.response = request.response();
    this.link = link;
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
    link.waitForClient();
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
    if (reply.length() == Reply.UNKNOWN_LENGTH && !response.headWritten()) {
      response.setChunked(true);
    }
    response
        .write(piece)
        .onFailure(lost -> end(false))
        .onSuccess(
            written -> {
              link.moved(piece.length());
              context.runOnContext(turn -> writeNext());
            });
  }

  private void end(boolean sent) {
    if (!sent) {
      reply.notSent();
    }
    whenOver.run();
    if (!sent) {
      link.close();
    } else if (!keepAlive) {
      link.endOutput();
    }
  }
}
