package dev.squirrelmq.cli;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.TargetSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "subscriptions", description = "Manage subscriptions and their backlogs.")
final class SubscriptionCommands extends ResourceCommands<SubscriptionSettings, Subscription> {
  SubscriptionCommands() {
    super(ResourceKind.SUBSCRIPTION);
  }

  @Override
  TextTable<Subscription> table() {
    return new TextTable<Subscription>()
        .column("NAME", Subscription::name)
        .column("STATE", SubscriptionCommands::state)
        .column("PENDING", it -> it.stats().pending())
        .column("DEAD", it -> it.stats().dead())
        .column("DELIVERED", it -> it.stats().delivered())
        .column("TOPICS", it -> it.settings().topics())
        .column(
            "TARGET",
            it ->
                target(it.settings().target())
                    + (it.rejections() == Subscription.Rejections.NOT_RETURNED
                        ? " (rejections not returned)"
                        : ""));
  }

  @Override
  List<String> welcome(Subscription created) {
    return created.secret() == null
        ? List.of()
        : List.of("Its pushes are signed with " + created.secret());
  }

  @Command(
      name = "put",
      aliases = "create",
      description = "Create a subscription, or change what is given.")
  void put(@Parameters(paramLabel = "NAME") String name, @Mixin SubscriptionOptions options) {
    save(name, options::layOver);
  }

  @Command(name = "pause", description = "Stop deliveries. Messages are still collected.")
  void pause(@Parameters(paramLabel = "NAME") String name) {
    show(subscriptions().pause(name), "Paused " + name + ".");
  }

  @Command(name = "resume", description = "Go on delivering.")
  void resume(@Parameters(paramLabel = "NAME") String name) {
    show(subscriptions().resume(name), "Resumed " + name + ".");
  }

  @Command(name = "retry-now", description = "Send at once what waits for a retry.")
  void retryNow(@Mixin SelectionOptions selection) throws IOException {
    selection.act(this, "retried", (name, which) -> subscriptions().retryNow(name, which));
  }

  @Command(name = "discard", description = "Give pending deliveries up.")
  void discard(@Mixin SelectionOptions selection) throws IOException {
    selection.act(
        this,
        "discarded",
        (name, which) -> subscriptions().discard(name, DeliveryState.PENDING, which));
  }

  @Command(name = "replay", description = "Deliver kept messages that match and never came here.")
  void replay(
      @Mixin SelectionOptions selection,
      @Option(names = "--again", description = "Also those that it is done with.") boolean again)
      throws IOException {
    selection.act(this, "replayed", (name, which) -> subscriptions().replay(name, which, again));
  }

  @Command(name = "rotate-secret", description = "Make a new signing secret.")
  void rotateSecret(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--grace",
              paramLabel = "DURATION",
              description = "How long both sign; 24h by default.")
          @Nullable Duration grace,
      @Mixin RotationOptions rotation) {
    rotation.check(subscriptions().get(name).graceUntil(), grace);
    Subscription subscription = subscriptions().rotateSecret(name, grace);
    show(subscription, "The new secret: " + subscription.secret());
  }

  private Subscriptions subscriptions() {
    return squirrel().subscriptions();
  }

  private static Object state(Subscription subscription) {
    if (subscription.pauseReason() != null) {
      return "paused (" + DisplayText.of(subscription.pauseReason()) + ")";
    }
    return subscription.paused() ? "paused" : subscription.health();
  }

  private static String target(TargetSettings target) {
    if (target instanceof TargetSettings.Http http) {
      return http.mapUrlSecrets((field, secret) -> TargetSettings.MASK).url();
    }
    if (target instanceof TargetSettings.Kafka kafka) {
      return "kafka " + kafka.topic();
    }
    if (target instanceof TargetSettings.Amqp amqp) {
      return amqp.queue() != null ? "queue " + amqp.queue() : "exchange " + amqp.exchange();
    }
    return "pull";
  }
}
