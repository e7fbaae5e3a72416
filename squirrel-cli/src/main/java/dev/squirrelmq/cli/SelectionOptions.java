package dev.squirrelmq.cli;

import dev.squirrelmq.Selection;
import dev.squirrelmq.json.Replies;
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

  @Option(names = "--dry-run", description = "Only count.")
  private boolean dryRun;

  /** Runs an action, and says how many it was {@code done} to, such as "redriven". */
  void act(ClientCommand command, String done, BiFunction<String, Selection, Long> action) {
    long ways =
        Stream.of(ids != null, all, Stream.of(from, to, topic, error).anyMatch(Objects::nonNull))
            .filter(given -> given)
            .count();
    if (ways != 1) {
      throw CommandFailure.badInput(
          "say which: message ids, or --all, or any of --from, --to, --topic and --error");
    }
    long count =
        action.apply(subscription, new Selection(ids, all, from, to, topic, error, dryRun));
    command.show(new Replies.Count(count), count + (dryRun ? " would be " : " ") + done + ".");
  }
}
