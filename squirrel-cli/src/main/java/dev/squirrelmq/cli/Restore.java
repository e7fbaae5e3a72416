package dev.squirrelmq.cli;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.server.DataFolder;
import dev.squirrelmq.store.Stores;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;

@Command(
    name = "restore",
    description = "Make a new data folder from a backup.",
    customSynopsis = "squirrel restore FILE [--data-dir FOLDER | --config FILE]")
final class Restore extends NodeCommand {
  @Override
  void run() {
    Path from = fileArgument();
    Path to = sqliteFile();
    if (!Files.isRegularFile(from)) {
      throw new CommandFailure(ExitCode.NOT_FOUND, from + ": no such file");
    }
    // SQLite would play a leftover journal into the restored file.
    if (Files.exists(to) || Files.exists(Path.of(to + "-wal"))) {
      throw new CommandFailure(
          ExitCode.CONFLICT, to.getParent() + " holds data already; restore into a new folder");
    }
    new DataFolder(requireNonNull(to.getParent())).create();
    Stores.backup(from, to);
    terminal().print("Restored " + from + " to " + to + ".");
  }
}
