package dev.squirrelmq.cli;

import dev.squirrelmq.History;
import dev.squirrelmq.HistoryQuery;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "history", description = "Show figures over time, oldest first.")
final class ShowHistory extends ClientCommand {
  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "The start; an hour before the end by default.")
  private @Nullable Instant from;

  @Option(names = "--to", paramLabel = "TIME", description = "The end; now by default.")
  private @Nullable Instant to;

  @Option(
      names = "--step",
      paramLabel = "DURATION",
      description = "The time that each line covers; 1m or more.")
  private @Nullable Duration step;

  @Option(names = "--subscription", paramLabel = "NAME", description = "Only this subscription.")
  private @Nullable String subscription;

  @Override
  void run() {
    History history = squirrel().history(new HistoryQuery(from, to, step, subscription));
    if (step != null && !step.equals(history.step())) {
      terminal()
          .note(
              "The step is "
                  + DisplayText.of(history.step())
                  + ", because these figures are not kept in more detail.");
    }
    show(
        history.items(),
        new TextTable<History.Interval>()
            .column("AT", History.Interval::at)
            .column("PUBLISHED", History.Interval::published)
            .column("DELIVERED", History.Interval::delivered)
            .column("FAILED", History.Interval::failed)
            .column("DEAD", History.Interval::dead)
            .column("PENDING", History.Interval::pending));
  }
}
