package dev.squirrelmq.http;

import dev.squirrelmq.Limits;
import dev.squirrelmq.SquirrelException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a request's body. Used on the event loop. */
final class BodyReader {
  /** Past this many bytes, a refused body no longer moves the connection's deadline. */
  private static final int PATIENTLY_DISCARDED = 4 * Limits.BATCH_BYTES;

  private final HttpServerRequest request;
  private final ClientConnection client;
  private final CompletableFuture<@Nullable Void> read = new CompletableFuture<>();
  private boolean waitsForContinue;
  private boolean paused;
  private boolean reading;
  private boolean abandoned;

  BodyReader(HttpServerRequest request, ClientConnection client) {
    this.request = request;
    this.client = client;
    this.waitsForContinue =
        "100-continue".equalsIgnoreCase(request.getHeader(HttpHeaders.EXPECT))
            && request.version() == HttpVersion.HTTP_1_1;
  }

  /** Holds the body back, unless it is being read already. */
  void pause() {
    if (!reading && !paused) {
      paused = true;
      request.pause();
    }
  }

  /** Completes when the whole body has arrived. */
  CompletableFuture<@Nullable Void> read(Consumer<Buffer> body, CompletableFuture<?> clientGone) {
    if (clientGone.isDone()) {
      throw new CancellationException();
    }
    reading = true;

    var unused = clientGone.thenRun(() -> read.cancel(false));
    client.waitForClient(() -> fail(Problems.tooSlow()));
    request.exceptionHandler(failure -> fail(Problems.malformed(failure)));
    request.handler(
        chunk -> {
          if (read.isDone()) {
            return;
          }
          client.moved(chunk.length());
          try {
            body.accept(chunk);
          } catch (SquirrelException refusal) {
            read.completeExceptionally(refusal);
          }
        });
    request.endHandler(
        ended -> {
          if (!read.isDone()) {
            client.waitForNode();
            read.complete(null);
          }
        });
    if (waitsForContinue) {
      waitsForContinue = false;
      request.response().writeContinue();
    }
    resume();
    return read;
  }

  /** Gives up on the rest of the request, and so on the connection. */
  void abandon() {
    abandoned = true;
  }

  /**
   * Reads and drops the rest of the body. A client that is still sending would lose the reply if
   * the connection were closed.
   *
   * @return whether the connection can carry another request
   */
  boolean discardRest() {
    if (!request.isEnded()) {
      request.handler(
          chunk -> client.moved(request.bytesRead() < PATIENTLY_DISCARDED ? chunk.length() : 0));
      reading = true;
      resume();
    }
    return !abandoned && !waitsForContinue;
  }

  void whenEnded(Runnable action) {
    if (request.isEnded()) {
      action.run();
    } else {
      client.onlyDraining();
      request.endHandler(ended -> action.run());
    }
  }

  /** Ends the reading with a refusal, unless the body has arrived. */
  void fail(SquirrelException refusal) {
    if (!read.isDone()) {
      abandon();
      read.completeExceptionally(refusal);
    }
  }

  private void resume() {
    if (paused) {
      paused = false;
      request.resume();
    }
  }
}
