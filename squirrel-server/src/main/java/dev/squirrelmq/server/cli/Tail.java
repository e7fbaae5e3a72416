package dev.squirrelmq.server.cli;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Only reads. A subscription of its own would count as a receiver of what it watches. */
@Command(
    name = "tail",
    description = "Show messages as they are published, taking nothing from subscribers.")
final class Tail extends ClientTask {
  private static final Duration POLL = Duration.ofMillis(200);

  @Parameters(arity = "1..*", paramLabel = "PATTERN", description = "Such as 'order.#'.")
  private List<String> patterns = new ArrayList<>();

  @Option(names = "--tenant", paramLabel = "TENANT", description = "Only this tenant's.")
  private @Nullable String tenant;

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "Stop after this many.")
  private long left = Long.MAX_VALUE;

  @Override
  void run() {
    patterns.forEach(pattern -> Rules.pattern("PATTERN", pattern));
    Rules.label("--tenant", tenant);
    CompletableFuture<Void> stop = terminal().stopRequest();
    MessageFeed feed = new MessageFeed(squirrel().messages(), patterns, tenant);
    terminal().note("Watching " + Words.of(patterns) + "; Ctrl-C stops.");
    while (left > 0 && !stop.isDone() && !terminal().outputClosed()) {
      feed.next().ifPresentOrElse(this::print, () -> LockSupport.parkNanos(POLL.toNanos()));
    }
  }

  private void print(Trace trace) {
    Body body;
    try {
      body = squirrel().messages().body(trace.id());
    } catch (SquirrelException.NotFound e) {
      terminal().note("Retention removed " + trace.id() + " before it could be shown.");
      return;
    }
    left--;
    String line =
        String.join(
            "  ", Words.of(trace.publishedAt()), trace.id(), trace.topic(), Bodies.forPeople(body));
    show(
        new Message(
            trace.id(),
            trace.topic(),
            body,
            trace.publishedAt(),
            trace.publishedBy(),
            trace.tenant(),
            trace.orderKey(),
            trace.headers(),
            null),
        trace.state() == MessageState.SCHEDULED
            ? line + "  (due " + Words.of(trace.deliverAt()) + ")"
            : line);
  }
}
