package dev.squirrelmq.cli;

import dev.squirrelmq.Erasure;
import dev.squirrelmq.json.Replies;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "erase",
    description = "Erase the content of messages for good, and end their deliveries.")
final class Erase extends ClientCommand {
  @Parameters(paramLabel = "ID", description = "These messages.")
  private @Nullable List<String> ids;

  @Option(names = "--tenant", paramLabel = "TENANT", description = "Those with this tenant.")
  private @Nullable String tenant;

  @Option(names = "--order-key", paramLabel = "KEY", description = "Those with this order key.")
  private @Nullable String orderKey;

  @Option(
      names = "--contains",
      paramLabel = "TEXT",
      description = "Those that `messages --contains` finds.")
  private @Nullable String contains;

  @Option(names = "--topic", paramLabel = "PATTERN", description = "Only if the topic matches.")
  private @Nullable String topic;

  @Option(names = "--from", paramLabel = "TIME", description = "Only if published at or after.")
  private @Nullable Instant from;

  @Option(names = "--to", paramLabel = "TIME", description = "Only if published before.")
  private @Nullable Instant to;

  @Option(names = "--dry-run", description = "Only count.")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean yes;

  @Override
  void run() throws IOException {
    if (Stream.of(ids, tenant, orderKey, contains).allMatch(Objects::isNull)) {
      throw CommandFailure.badInput("say which: message ids, --tenant, --order-key or --contains");
    }
    Erasure erasure =
        new Erasure(ids, tenant, orderKey, contains, topic, from, to, dryRun, null, null);
    if (!dryRun && !yes) {
      erasure = confirmed(erasure);
    }
    long count = squirrel().messages().erase(erasure);
    show(new Replies.Count(count), count + (dryRun ? " would be erased." : " erased."));
  }

  /** Leaves out what is published while the question is open, which the count does not include. */
  private Erasure confirmed(Erasure erasure) throws IOException {
    Erasure counted = erasure.withAsOf(squirrel().overview().at());
    long count = squirrel().messages().erase(counted.asDryRun());
    if (count > 0) {
      terminal()
          .confirm(
              "Erase "
                  + count
                  + (count == 1 ? " message" : " messages")
                  + "? This cannot be undone.");
    }
    return counted.withAtMost(count);
  }
}
