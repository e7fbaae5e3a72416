package dev.squirrelmq.client;

import dev.squirrelmq.BaseUrl;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A node's URL and the caller's token. Sends requests, and retries them where that is safe. */
record ApiTransport(
    HttpClient http,
    BaseUrl url,
    String token,
    @Nullable String app,
    Duration timeout,
    Duration retryFor) {
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  ApiTransport inApp(String other) {
    return new ApiTransport(http, url, token, other, timeout, retryFor);
  }

  ApiResponse send(ApiRequest call) {
    return send(call, System.nanoTime(), false, () -> false);
  }

  /**
   * Sends a call, and repeats it unless it has been cancelled meanwhile.
   *
   * @param since when the retry period began, by {@link System#nanoTime}
   * @param batch whether it publishes several messages, which may never fit under maxPending
   *     together
   */
  ApiResponse send(ApiRequest call, long since, boolean batch, BooleanSupplier cancelled) {
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        return sendOnce(call);
      } catch (SquirrelException e) {
        long left = retryFor.toMillis() - (System.nanoTime() - since) / 1_000_000;
        long wait =
            e instanceof SquirrelException.Throttled throttled
                ? Math.max(pause, throttled.retryAfter().toMillis())
                : ThreadLocalRandom.current().nextLong(pause / 2, pause);
        boolean tooMany = batch && e.code().equals(SquirrelClient.TOO_MANY_PENDING);
        if (wait > left || tooMany || !mayRepeat(call, e)) {
          throw e;
        }
        try {
          Thread.sleep(wait);
        } catch (InterruptedException interruption) {
          throw interrupted(interruption);
        }
        if (cancelled.getAsBoolean()) {
          throw new CancellationException();
        }
      }
    }
  }

  ApiResponse sendOnce(ApiRequest call) {
    ApiResponse reply;
    try {
      HttpRequest.Builder request =
          call.request(url, timeout).header("Authorization", "Bearer " + token);
      if (app != null) {
        request.header("Squirrel-App", app);
      }
      reply = new ApiResponse(http.send(request.build(), head -> bodyWithinTimeout()));
    } catch (IOException e) {
      String reason = e instanceof ConnectException ? "cannot connect" : e.toString();
      throw new SquirrelException.Unavailable(
          "unreachable", "no answer from Squirrel at " + url + ": " + reason, e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
    if (!reply.succeeded()) {
      throw reply.refusal();
    }
    return reply;
  }

  @Override
  public String toString() {
    return url.toString();
  }

  /** A request's timeout ends with the reply's head, and a connection can stall after that. */
  private BodySubscriber<byte[]> bodyWithinTimeout() {
    BodySubscriber<byte[]> body = BodySubscribers.ofByteArray();
    var unused =
        body.getBody().toCompletableFuture().orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
    return body;
  }

  private static boolean mayRepeat(ApiRequest call, SquirrelException failure) {
    boolean hadNoEffect =
        failure instanceof SquirrelException.Throttled
            || failure.getCause() instanceof ConnectException
            || failure.getCause() instanceof HttpConnectTimeoutException;
    return failure.retryAfter() != null && (hadNoEffect || call.isRepeatable());
  }

  private static SquirrelException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new SquirrelException.Unavailable("interrupted", "the call was interrupted", cause);
  }
}
