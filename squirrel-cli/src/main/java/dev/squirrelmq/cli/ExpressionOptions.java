package dev.squirrelmq.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The filter and the transform of a subscription or a client key. */
final class ExpressionOptions {
  @Option(
      names = "--when",
      paramLabel = "CEL",
      description = "Only messages for which this is true, such as 'data.amount > 100'.")
  private @Nullable String when;

  @Option(
      names = "--transform",
      paramLabel = "CEL",
      description = "The body to deliver, such as '{\"id\": data.id}'.")
  private @Nullable String transform;

  @Option(names = "--no-when", description = "Remove the expression of --when.")
  private boolean noWhen;

  @Option(names = "--no-transform", description = "Remove the transform.")
  private boolean noTransform;

  /** An empty expression is refused, so an unset shell variable cannot lift a key's limits. */
  void layOver(ResourceCommands.Fields resource) {
    if (noWhen && resource.tree().hasNonNull("filter")) {
      resource.in("filter").tree().remove("when");
    }
    if (noTransform) {
      resource.tree().remove("transform");
    }
    if (when != null) {
      resource.in("filter").set("when", when);
    }
    resource.set("transform", transform);
  }
}
