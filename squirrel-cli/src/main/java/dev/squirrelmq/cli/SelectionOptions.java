package dev.squirrelmq.cli;

import dev.squirrelmq.Selection;
import dev.squirrelmq.json.Replies;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A subscription, and which of its deliveries an action is for. */
final class SelectionOptions {
  @Parameters(index = "0", paramLabel = "SUBSCRIPTION", description = "Its name.")
  private String subscription = "";

  @Parameters(index = "1..*", paramLabel = "ID", description = "Those of these messages.")
  private @Nullable List<String> ids;

  @Option(names = "--all", description = "All of them.")
  private boolean all;

  @Option(names = "--from", paramLabel = "TIME", description = "Those published at or after.")
  private @Nullable Instant from;

  @Option(names = "--to", paramLabel = "TIME", description = "Those published before.")
  private @Nullable Instant to;

  @Option(names = "--topic", paramLabel = "PATTERN", description = "Those whose topic matches.")
  private @Nullable String topic;

  @Option(names = "--error", paramLabel = "TEXT", description = "Those with just this last error.")
  private @Nullable String error;

  @Option(
      names = "--response",
      paramLabel = "TEXT",
      description = "With --error: those with just this last reply.")
  private @Nullable String response;

  @Option(names = "--as-of", paramLabel = "TIME", description = "Leave out what came later.")
  private @Nullable Instant asOf;

  @Option(names = "--at-most", paramLabel = "N", description = "Change nothing if there are more.")
  private @Nullable Long atMost;

  @Option(
      names = "--overflow",
      description = "Go past maxBacklog, so that the oldest deliveries die.")
  private boolean overflow;

  @Option(names = "--yes", description = "Do not ask first.")
  private boolean yes;

  @Option(names = "--dry-run", description = "Only count.")
  private boolean dryRun;

  /** Runs an action, and says how many it was {@code done} to, such as "redriven". */
  void act(ClientCommand command, String done, BiFunction<String, Selection, Long> action)
      throws IOException {
    long ways =
        Stream.of(ids != null, all, Stream.of(from, to, topic, error).anyMatch(Objects::nonNull))
            .filter(given -> given)
            .count();
    if (ways != 1) {
      throw CommandFailure.badInput(
          "say which: message ids, or --all, or any of --from, --to, --topic and --error");
    }
    Selection selection =
        new Selection(ids, all, from, to, topic, error, false, response, asOf, atMost, !overflow);
    boolean asks = command.terminal().interactive() && !yes && ids == null && atMost == null;
    if (dryRun || asks) {
      Instant time = asOf == null ? command.squirrel().overview().at() : asOf;
      long count = action.apply(subscription, selection.withAsOf(time).asDryRun());
      String forecast = count + " would be " + done + ".";
      if (dryRun || count == 0) {
        command.show(new Replies.Count(count), forecast);
        if (count > 0 && !command.json()) {
          command
              .terminal()
              .note("To act on just these, give --as-of " + time + " --at-most " + count);
        }
        return;
      }
      command.terminal().confirm(forecast + " Go on?");
      selection = selection.withAsOf(time).withAtMost(count);
    }
    long count = action.apply(subscription, selection);
    command.show(new Replies.Count(count), count + " " + done + ".");
  }
}
