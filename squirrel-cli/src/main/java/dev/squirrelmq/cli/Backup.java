package dev.squirrelmq.cli;

import dev.squirrelmq.store.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;

@Command(
    name = "backup",
    description = "Write a consistent copy of a SQLite node's data, also while it runs.",
    customSynopsis = "squirrel backup FILE [--data-dir FOLDER | --config FILE]")
final class Backup extends NodeCommand {
  @Override
  void run() throws IOException {
    Path to = fileArgument();
    Path from = sqliteFile();
    if (!Files.isRegularFile(from)) {
      throw new CommandFailure(
          ExitCode.NOT_FOUND, from + " does not exist; name the node's folder with --data-dir");
    }
    if (Files.exists(to)) {
      throw new CommandFailure(ExitCode.CONFLICT, to + " exists; name a new file");
    }
    if (!Files.isDirectory(to.toAbsolutePath().resolveSibling("."))) {
      throw CommandFailure.badInput(to + ": its folder does not exist");
    }
    Stores.backup(from, to);
    terminal().print("Backed " + from + " up to " + to + " (" + Files.size(to) + " bytes).");
  }
}
