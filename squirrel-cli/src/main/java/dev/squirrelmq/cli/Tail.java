package dev.squirrelmq.cli;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Message;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.TargetSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "tail",
    description = "Show messages as they are routed, taking nothing from other subscribers.")
final class Tail extends ClientCommand {
  private static final Inlet.Request PULL =
      new Inlet.Request(100, Duration.ofSeconds(20), Duration.ofMinutes(5));

  /** If this process is killed, its subscription expires after this long. */
  private static final Duration ABANDONED = Duration.ofMinutes(1);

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
    String name = "tail-" + UUID.randomUUID();
    Subscriptions subscriptions = squirrel().subscriptions();
    CompletableFuture<Void> stop = terminal().stopRequest();
    subscriptions.put(
        name,
        SubscriptionSettings.builder(TargetSettings.pull())
            .topics(patterns)
            .filter(tenant == null ? null : new SubscriptionSettings.Filter(tenant, null))
            .expiresAfterIdle(ABANDONED)
            .passive(true)
            .description("A running `squirrel tail`")
            .build());
    try {
      terminal().note("Watching " + DisplayText.of(patterns) + "; Ctrl-C stops.");
      follow(squirrel().inlet(name), stop);
    } finally {
      subscriptions.delete(name, true, null);
    }
  }

  private void follow(Inlet inlet, CompletableFuture<Void> stop) {
    while (left > 0 && !terminal().outputClosed()) {
      CompletableFuture<List<Delivery>> pull = inlet.pull(PULL);
      Futures.await(CompletableFuture.anyOf(stop, pull));
      if (stop.isDone()) {
        pull.cancel(false);
        return;
      }
      List<Delivery> deliveries = pull.join();
      deliveries.stream().limit(left).map(Delivery::message).forEach(this::print);
      left -= deliveries.size();
      if (!deliveries.isEmpty()) {
        Futures.await(inlet.ack(deliveries.stream().map(Delivery::receipt).toList()));
      }
    }
  }

  private void print(Message message) {
    show(
        message,
        String.join(
            "  ",
            DisplayText.of(message.publishedAt()),
            message.id(),
            message.topic(),
            Bodies.forPeople(message.body())));
  }
}
