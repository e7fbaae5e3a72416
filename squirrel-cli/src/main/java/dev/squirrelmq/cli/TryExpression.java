package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Expressions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "try",
    description = "Evaluate a filter or a transform on one message.",
    footer = {
      "",
      "  squirrel try --when 'data.amount > 100' --body '{\"amount\": 150}'",
      "  squirrel try --transform '{\"id\": data.id}' key:order-42"
    })
final class TryExpression extends ClientCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "ID",
      description = "A message id, or key:IDEMPOTENCY_KEY.")
  private @Nullable String id;

  @Option(names = "--when", paramLabel = "CEL", description = "A filter.")
  private @Nullable String when;

  @Option(names = "--transform", paramLabel = "CEL", description = "A transform.")
  private @Nullable String transform;

  @Option(names = "--body", paramLabel = "BODY", description = "A sample, in place of ID.")
  private @Nullable String body;

  @Option(names = "--topic", paramLabel = "TOPIC", description = "The sample's topic.")
  private String topic = "sample";

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "Apply this client key's expressions first.")
  private @Nullable String key;

  @Override
  void run() {
    if ((id == null) == (body == null) || (when == null) == (transform == null)) {
      throw CommandFailure.badInput("give --when or --transform, and ID or --body");
    }
    Envelope sample =
        body == null ? null : Envelope.builder(topic, Bodies.guess(body.getBytes(UTF_8))).build();
    Expressions.Result result =
        squirrel().expressions().evaluate(new Expressions.Trial(when, transform, id, sample, key));
    if (result.result() == null) {
      throw new CommandFailure(ExitCode.FAILED, String.valueOf(result.error()));
    }
    show(result, result.result());
  }
}
