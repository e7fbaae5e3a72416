package dev.squirrelmq.cli;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Trace;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "messages", description = "Search kept messages, newest first.")
final class ListMessages extends ClientCommand {
  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "routed, scheduled, unrouted or cancelled.")
  private @Nullable MessageState state;

  @Option(
      names = "--delivery",
      paramLabel = "STATE",
      description = "With a delivery that is pending, delivered, dead, discarded or handed-off.")
  private @Nullable DeliveryState delivery;

  @Mixin private MessageFilter filter = new MessageFilter();

  @Override
  void run() {
    filter.list(
        this,
        state,
        delivery,
        new TextTable<Trace>()
            .column("ID", Trace::id)
            .column("PUBLISHED", Trace::publishedAt)
            .column("BY", Trace::publishedBy)
            .column("TOPIC", Trace::topic)
            .column("STATE", Trace::state)
            .column("DELIVERIES", ListMessages::deliveries));
  }

  private static List<String> deliveries(Trace trace) {
    return trace.deliveries().stream()
        .map(leg -> leg.subscription() + " " + DisplayText.of(leg.state()))
        .toList();
  }
}
