package dev.squirrelmq.cli;

import dev.squirrelmq.Rules;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "completion",
    description = "Print a completion script for bash or zsh.",
    footer = {"", "  source <(squirrel completion)"})
final class Completion extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "SHELL",
      description = "bash or zsh; one script serves both.")
  private String shell = "bash";

  @Override
  void run() {
    if (!List.of("bash", "zsh").contains(shell)) {
      throw CommandFailure.badInput("the shell " + Rules.quote(shell) + " must be bash or zsh");
    }
    terminal().out().println(AutoComplete.bash("squirrel", root().commandLine("")));
  }
}
