package dev.squirrelmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Body;
import dev.squirrelmq.Page;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.Replies;
import java.net.URLDecoder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;

/** A node's answer. */
record ApiResponse(HttpResponse<byte[]> response) {
  boolean succeeded() {
    return response.statusCode() / 100 == 2;
  }

  boolean created() {
    return response.statusCode() == 201;
  }

  Body body() {
    // Content-Type is made harmless for browsers; this header has the type that was published.
    String type = header("Squirrel-Content-Type").orElse(Body.BINARY);
    return Body.of(response.body(), URLDecoder.decode(type.replace("+", "%2B"), UTF_8));
  }

  <T> T as(Class<T> type) {
    try {
      return Json.readReply(response.body(), type);
    } catch (SquirrelException.Invalid e) {
      throw new SquirrelException.Unavailable(SquirrelClient.UNEXPECTED_REPLY, notSquirrel(), e);
    }
  }

  <T> Page<T> pageOf(Class<T> itemType) {
    try {
      return Json.readPage(response.body(), itemType);
    } catch (SquirrelException.Invalid e) {
      throw new SquirrelException.Unavailable(SquirrelClient.UNEXPECTED_REPLY, notSquirrel(), e);
    }
  }

  /** The exception for a reply with an error status. */
  SquirrelException refusal() {
    int status = response.statusCode();
    Duration retryAfter =
        header("Retry-After")
            .filter(seconds -> seconds.matches("\\d{1,9}"))
            .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
            .orElse(null);
    if (header("Content-Type").orElse("").startsWith("application/problem+json")) {
      Replies.Problem problem = as(Replies.Problem.class);
      if (problem.code() != null && problem.detail() != null) {
        return SquirrelException.of(status, problem.code(), problem.detail(), retryAfter)
            .because(problem.violation());
      }
    }
    String detail =
        status == 413
            ? "a proxy on the way to %s refuses a request of this size: raise its limit, which nginx calls client_max_body_size"
                .formatted(response.uri())
            : notSquirrel();
    return SquirrelException.of(status, SquirrelClient.UNEXPECTED_REPLY, detail, retryAfter);
  }

  private Optional<String> header(String name) {
    return response.headers().firstValue(name);
  }

  private String notSquirrel() {
    return "%s answered %d, but not as Squirrel does: check the URL and any proxy on the way"
        .formatted(response.uri(), response.statusCode());
  }
}
