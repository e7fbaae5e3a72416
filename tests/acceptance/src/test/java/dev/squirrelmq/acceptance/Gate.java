package dev.squirrelmq.acceptance;

import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A receiver's script that holds every push until it is opened. */
final class Gate implements Function<Request, Response> {
  private final CompletableFuture<Response> answer = new CompletableFuture<>();

  @Override
  public Response apply(Request request) {
    return answer.join();
  }

  void open() {
    answer.complete(Response.ok());
  }
}
