package dev.squirrelmq.cli;

import dev.squirrelmq.server.FileErrors;
import java.io.IOException;

/** Ends a command with one line and an exit code. */
final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ExitCode exitCode;

  CommandFailure(ExitCode exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  static CommandFailure badInput(String message) {
    return new CommandFailure(ExitCode.BAD_INPUT, message);
  }

  static CommandFailure file(Object file, IOException e) {
    return badInput(file + ": " + FileErrors.reason(e));
  }

  ExitCode exitCode() {
    return exitCode;
  }
}
