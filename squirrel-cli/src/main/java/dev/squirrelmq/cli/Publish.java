package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Published;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "publish",
    description = "Publish a message, or one for each line of a JSON Lines file.",
    footer = {
      "",
      "  squirrel publish order.add '{\"id\": 1}' --delay 30m",
      "  squirrel publish order.add --jsonl --file orders.jsonl    each line is a body",
      "  squirrel publish --jsonl < envelopes.jsonl                each line names its topic"
    })
final class Publish extends ClientCommand {
  private static final String STANDARD_INPUT = "standard input";

  @Parameters(index = "0", arity = "0..1", paramLabel = "TOPIC", description = "Such as order.add.")
  private @Nullable String topic;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "BODY",
      description = "The message; read from standard input if it is missing or -.")
  private @Nullable String body;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read from this file.")
  private @Nullable Path file;

  @Option(names = "--jsonl", description = "One message per line; all lines are checked first.")
  private boolean lines;

  @Option(
      names = "--content-type",
      paramLabel = "TYPE",
      description = "By default JSON, text or bytes, whichever the body is.")
  private @Nullable String contentType;

  @Mixin private MessageOptions options = new MessageOptions();

  @Override
  void run() throws IOException {
    String inline = "-".equals(body) ? null : body;
    if (inline != null && (file != null || lines)) {
      throw CommandFailure.badInput("BODY excludes --file and --jsonl; name a file with --file");
    }
    if (topic != null) {
      Rules.topic("topic", topic);
    }
    if (lines) {
      publishLines();
    } else if (topic == null) {
      throw CommandFailure.badInput("TOPIC is missing; see `squirrel publish --help`");
    } else {
      publishOne(topic, inline != null ? inline.getBytes(UTF_8) : readBytes());
    }
  }

  private void publishOne(String to, byte[] bytes) {
    Body message = contentType == null ? Bodies.guess(bytes) : Body.of(bytes, contentType);
    Published published =
        squirrel().publish(options.fill(Envelope.builder(to, message).build(), ""));
    show(published, published.id() + " " + fate(published));
  }

  private static String fate(Published published) {
    if (published.duplicate()) {
      return "was published before, and is " + DisplayText.of(published.state());
    }
    return switch (published.state()) {
      case ROUTED ->
          "routed to "
              + DisplayText.count(published.subscriptions(), "subscription", "subscriptions");
      case SCHEDULED -> "scheduled for " + DisplayText.of(published.deliverAt());
      default -> "unrouted: no subscription matches; it is kept, and can be replayed";
    };
  }

  private byte[] readBytes() {
    try (InputStream in = open()) {
      return TextFiles.bytes(source(), in);
    } catch (IOException e) {
      throw CommandFailure.file(source(), e);
    }
  }

  /** The lines are read twice, which a pipe does not allow, so they go through a private file. */
  private void publishLines() throws IOException {
    Path copy = Files.createTempFile("squirrel-", ".jsonl");
    copy.toFile().deleteOnExit(); // Also deletes the file after Ctrl-C.
    try {
      try (InputStream in = open();
          OutputStream out = Files.newOutputStream(copy)) {
        in.transferTo(out);
      } catch (IOException e) {
        throw CommandFailure.file(source(), e);
      }
      JsonLines.Totals totals =
          new JsonLines(source(), copy, this::envelope).publish(squirrel(), terminal());
      show(
          totals,
          "Published %s: %d routed, %d scheduled, %d unrouted, %d published before."
              .formatted(
                  DisplayText.count(totals.messages(), "message", "messages"),
                  totals.routed(),
                  totals.scheduled(),
                  totals.unrouted(),
                  totals.duplicates()));
    } finally {
      Files.delete(copy);
    }
  }

  private Envelope envelope(String line, long number) {
    byte[] bytes = line.getBytes(UTF_8);
    if (topic == null) {
      return options.fill(Json.read(bytes, Envelope.class), ":" + number);
    }
    Optional<String> flaw = Bodies.jsonFlaw(line);
    if (flaw.isPresent()) {
      throw new SquirrelException.Invalid("the line is not one JSON value: " + flaw.get());
    }
    Body message = Body.of(bytes, requireNonNullElse(contentType, Body.JSON));
    return options.fill(Envelope.builder(topic, message).build(), ":" + number);
  }

  private InputStream open() throws IOException {
    return source().equals(STANDARD_INPUT)
        ? terminal().in()
        : Files.newInputStream(Path.of(source()));
  }

  private String source() {
    return file == null || file.toString().equals("-") ? STANDARD_INPUT : file.toString();
  }
}
