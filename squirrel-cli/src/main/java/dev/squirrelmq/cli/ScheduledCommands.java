package dev.squirrelmq.cli;

import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Trace;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "scheduled", description = "List, cancel and move messages that are not yet due.")
final class ScheduledCommands extends ClientCommand {
  @Override
  void run() {
    list(new MessageFilter());
  }

  @Command(name = "list", description = "List scheduled messages, those due next first.")
  void list(@Mixin MessageFilter filter) {
    filter.list(
        this,
        MessageState.SCHEDULED,
        null,
        new TextTable<Trace>()
            .column("ID", Trace::id)
            .column("DUE", Trace::deliverAt)
            .column("TOPIC", Trace::topic)
            .column("BY", Trace::publishedBy)
            .column("IDEMPOTENCY KEY", Trace::idempotencyKey));
  }

  @Command(name = "cancel", description = "Make sure that a message is never delivered.")
  void cancel(@Mixin MessageArgument message) {
    Trace trace = squirrel().messages().cancel(message.ref());
    show(trace, "Cancelled " + trace.id() + ".");
  }

  @Command(name = "reschedule", description = "Change when a message is due.")
  void reschedule(
      @Mixin MessageArgument message,
      @Option(names = "--delay", paramLabel = "DURATION", description = "This long from now.")
          @Nullable Duration delay,
      @Option(names = "--deliver-at", paramLabel = "TIME", description = "At an RFC 3339 time.")
          @Nullable Instant deliverAt,
      @Option(
              names = "--if-deliver-at",
              paramLabel = "TIME",
              description = "Only if it is still due at this time.")
          @Nullable Instant ifDeliverAt)
      throws IOException {
    if ((delay == null) == (deliverAt == null)) {
      throw CommandFailure.badInput("give either --delay or --deliver-at");
    }
    if (deliverAt != null && deliverAt.isBefore(Instant.now()) && terminal().interactive()) {
      terminal().confirm("That time has passed, so the message would go at once. Go on?");
    }
    Trace trace =
        squirrel()
            .messages()
            .reschedule(message.ref(), new Messages.Due(delay, deliverAt, ifDeliverAt));
    show(trace, trace.id() + " is due at " + DisplayText.of(trace.deliverAt()) + ".");
  }
}
