package dev.squirrelmq.http;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Violation;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.Replies;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refusals that only HTTP has, and how any refusal is answered. */
final class Problems {
  static final String TYPE = "application/problem+json";
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);
  private static final AtomicReference<String> LAST_STORE_FAILURE = new AtomicReference<>("");

  private Problems() {}

  static ApiReply reply(Throwable thrown) {
    Throwable failure = Futures.cause(thrown);
    if (failure instanceof CancellationException) {
      return reply(503, "cancelled", "the call was cancelled").header("Retry-After", "1");
    }
    if (!(failure instanceof SquirrelException refusal)) {
      log(failure);
      return reply(500, "internal", "the node failed; its log has the cause");
    }
    if (refusal.code().equals("store-unavailable") && refusal.getCause() != null) {
      logOnce(String.valueOf(refusal.getCause().getMessage()));
    }
    ApiReply reply = reply(refusal.status(), refusal.code(), refusal.detail(), refusal.violation());
    Duration wait = refusal.retryAfter();
    if (wait != null) {
      reply.header("Retry-After", Long.toString(Math.max(1, wait.plusMillis(999).toSeconds())));
    }
    return refusal.status() == 401 ? reply.header("WWW-Authenticate", "Bearer") : reply;
  }

  static ApiReply reply(int status, String code, String detail) {
    return reply(status, code, detail, null);
  }

  private static ApiReply reply(
      int status, String code, String detail, @Nullable Violation violation) {
    String title = HttpResponseStatus.valueOf(status).reasonPhrase();
    return ApiReply.bytes(
        status, TYPE, Json.write(new Replies.Problem(title, status, code, detail, violation)));
  }

  static void log(Throwable unexpected) {
    LOG.error("A request failed", unexpected);
  }

  /** The caller is not told the database's own words, which name a damaged file, for one. */
  private static void logOnce(String storeFailure) {
    if (!storeFailure.equals(LAST_STORE_FAILURE.getAndSet(storeFailure))) {
      LOG.warn("The store failed a request: {}", storeFailure);
    }
  }

  static SquirrelException callerBusy(String detail) {
    return new SquirrelException.Throttled("caller-busy", detail, Duration.ofSeconds(1));
  }

  static SquirrelException nodeBusy(String detail) {
    return new SquirrelException.Unavailable("overloaded", detail, null);
  }

  static SquirrelException unsupported(String header, String value, String rule) {
    return new SquirrelException.Invalid(
        415, "unsupported-media-type", header + " " + Rules.quote(value) + " " + rule);
  }

  static SquirrelException malformed(Throwable cause) {
    return new SquirrelException.Invalid(
        400,
        "malformed-request",
        "the request is not valid HTTP/1.1: " + Rules.quote(String.valueOf(cause.getMessage())));
  }

  static SquirrelException tooSlow() {
    return new SquirrelException.Invalid(
        408,
        "too-slow",
        "the body stalled; it must arrive at "
            + HttpLimits.SLOWEST_RATE
            + " bytes a second or more");
  }
}
