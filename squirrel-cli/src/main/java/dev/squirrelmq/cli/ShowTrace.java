package dev.squirrelmq.cli;

import dev.squirrelmq.Messages;
import dev.squirrelmq.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "trace",
    description = "Show a message's life: who published it, and every attempt.")
final class ShowTrace extends ClientCommand {
  @Mixin private MessageArgument message = new MessageArgument();

  @Option(names = "--body", description = "Show the body too, as text.")
  private boolean body;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "Write the exact body to a new file.")
  private @Nullable Path save;

  @Override
  void run() {
    if (body && json()) {
      throw CommandFailure.badInput("--body is for people; with --json, use --save FILE");
    }
    Messages messages = squirrel().messages();
    Trace trace = messages.trace(message.ref());
    show(trace, () -> TraceView.lines(trace));
    if (body && !trace.erased()) {
      terminal().print("");
      Bodies.forPeople(messages.body(trace.id())).lines().forEach(terminal()::print);
    }
    if (save != null) {
      try {
        Files.write(save, messages.body(trace.id()).bytes(), StandardOpenOption.CREATE_NEW);
      } catch (IOException e) {
        throw CommandFailure.file(save, e);
      }
    }
  }
}
