package dev.squirrelmq.chaos.workload;

import dev.squirrelmq.chaos.system.Deployment;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Api.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Calls the nodes with one key, picking one at random as a load balancer would. */
final class Caller {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final Duration PAUSE = Duration.ofMillis(50);

  private final List<Api> nodes;

  Caller(Deployment deployment, String token) {
    nodes = deployment.members().stream().map(node -> new Api(node.url()).token(token)).toList();
  }

  /** One try. Empty if there was no answer, or one that says to try again. */
  Optional<Reply> once(String method, String path, Object body, Map<String, String> headers)
      throws InterruptedException {
    Api api = nodes.get(ThreadLocalRandom.current().nextInt(nodes.size()));
    for (var header : headers.entrySet()) {
      api = api.header(header.getKey(), header.getValue());
    }
    Optional<Reply> reply = answer(api.sendAsync(method, path, body));
    if (reply.isEmpty()) {
      Thread.sleep(PAUSE.toMillis());
    }
    return reply;
  }

  Optional<Reply> once(String method, String path, Object body) throws InterruptedException {
    return once(method, path, body, Map.of());
  }

  /** Tries until there is an answer. */
  Reply insist(String method, String path, Object body) throws InterruptedException {
    while (true) {
      Optional<Reply> reply = once(method, path, body);
      if (reply.isPresent()) {
        return reply.get();
      }
    }
  }

  private static Optional<Reply> answer(CompletableFuture<Reply> call) throws InterruptedException {
    try {
      return Optional.of(call.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS))
          .filter(reply -> reply.status() != 429 && reply.status() != 503);
    } catch (ExecutionException | TimeoutException noAnswer) {
      return Optional.empty();
    }
  }
}
