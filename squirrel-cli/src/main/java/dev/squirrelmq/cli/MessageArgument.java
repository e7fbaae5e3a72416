package dev.squirrelmq.cli;

import dev.squirrelmq.MessageRef;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Names a message on the command line. */
final class MessageArgument {
  @Parameters(index = "0", paramLabel = "ID", description = "A message id, or key:IDEMPOTENCY_KEY.")
  private String id = "";

  @Option(names = "--publisher", paramLabel = "KEY", description = "Whose idempotency key it is.")
  private @Nullable String publisher;

  MessageRef ref() {
    return new MessageRef(id, publisher);
  }
}
