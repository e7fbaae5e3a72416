package dev.squirrelmq.cli;

import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.DeadReason;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Page;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.Subscriptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dead-letters",
    aliases = "dead",
    description = "Inspect, redrive and discard dead letters.")
final class DeadLetterCommands extends ClientCommand {
  /** A subscription's dead letters that share their error. */
  record Group(
      String subscription,
      long count,
      DeadReason deadReason,
      String error,
      @Nullable String response) {}

  @Override
  void run() {
    groups(null, false);
  }

  @Command(name = "groups", description = "Count dead letters by their error.")
  void groups(
      @Parameters(arity = "0..1", paramLabel = "SUBSCRIPTION", description = "All by default.")
          @Nullable String subscription,
      @Option(names = "--by-response", description = "Also by the receiver's last reply.")
          boolean byResponse) {
    Subscriptions subscriptions = squirrel().subscriptions();
    List<String> names =
        subscription != null
            ? List.of(subscription)
            : Page.all(subscriptions::list).stream()
                .filter(it -> it.stats().dead() > 0)
                .map(Subscription::name)
                .toList();
    List<Group> groups = new ArrayList<>();
    for (String name : names) {
      List<DeadGroup> largest =
          byResponse ? subscriptions.deadGroupsByResponse(name) : subscriptions.deadGroups(name);
      for (DeadGroup group : largest) {
        groups.add(
            new Group(name, group.count(), group.deadReason(), group.error(), group.response()));
      }
      if (largest.size() == Limits.DEAD_GROUPS) {
        terminal()
            .note("Only the " + Limits.DEAD_GROUPS + " largest groups of " + name + " are shown.");
      }
    }
    TextTable<Group> table =
        new TextTable<Group>()
            .column("SUBSCRIPTION", Group::subscription)
            .column("COUNT", Group::count)
            .column("REASON", Group::deadReason)
            .column("ERROR", Group::error);
    show(groups, byResponse ? table.column("RESPONSE", Group::response) : table);
  }

  @Command(name = "list", description = "List a subscription's dead letters, oldest first.")
  void list(
      @Parameters(paramLabel = "SUBSCRIPTION", description = "Its name.") String subscription,
      @Option(
              names = "--limit",
              paramLabel = "N",
              defaultValue = "100",
              description = "At most this many; 100 by default.")
          int limit) {
    show(
        paging -> squirrel().subscriptions().deliveries(subscription, DeliveryState.DEAD, paging),
        limit,
        new TextTable<DeliverySummary>()
            .column("ID", DeliverySummary::messageId)
            .column("TOPIC", DeliverySummary::topic)
            .column("REASON", DeliverySummary::deadReason)
            .column("ATTEMPTS", DeliverySummary::attemptCount)
            .column("LAST ERROR", DeliverySummary::lastError));
  }

  @Command(name = "redrive", description = "Give dead letters a fresh set of attempts.")
  void redrive(@Mixin SelectionOptions selection) throws IOException {
    selection.act(
        this, "redriven", (name, which) -> squirrel().subscriptions().redrive(name, which));
  }

  @Command(name = "discard", description = "Give dead letters up.")
  void discard(@Mixin SelectionOptions selection) throws IOException {
    selection.act(
        this,
        "discarded",
        (name, which) -> squirrel().subscriptions().discard(name, DeliveryState.DEAD, which));
  }
}
