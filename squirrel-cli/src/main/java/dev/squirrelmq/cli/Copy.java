package dev.squirrelmq.cli;

import dev.squirrelmq.server.DataFolder;
import dev.squirrelmq.server.StoreLocation;
import dev.squirrelmq.store.StoreCopy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "copy",
    description = "Move a stopped SQLite installation to an empty PostgreSQL database.")
final class Copy extends Subcommand {
  @Option(
      names = "--from",
      required = true,
      paramLabel = "URL",
      description = "jdbc:sqlite:FILE, or just the file or its data folder.")
  private String from = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "URL",
      description = "jdbc:postgresql://HOST/DATABASE; the password is SQUIRREL_DATABASE_PASSWORD.")
  private String to = "";

  @Option(
      names = "--username",
      paramLabel = "USER",
      description = "The PostgreSQL user (SQUIRREL_DATABASE_USERNAME).")
  private @Nullable String username;

  @Override
  void run() {
    if (!to.startsWith("jdbc:postgresql:") || from.startsWith("jdbc:postgresql:")) {
      throw CommandFailure.badInput(
          "copy goes --from jdbc:sqlite:FILE --to jdbc:postgresql://HOST:PORT/DATABASE");
    }
    Path place = Path.of(from.replaceFirst("^" + StoreLocation.SQLITE_URL, ""));
    Path file = Files.isDirectory(place) ? new DataFolder(place).databaseFile() : place;
    if (!Files.isRegularFile(file)) {
      throw new CommandFailure(ExitCode.NOT_FOUND, file + ": no such file");
    }
    String user =
        username != null
            ? username
            : terminal().variable("SQUIRREL_DATABASE_USERNAME").orElse(null);
    String password = terminal().variable("SQUIRREL_DATABASE_PASSWORD").orElse(null);
    Map<String, Long> rows;
    try (Progress progress = new Progress(terminal(), "rows")) {
      rows = StoreCopy.copy(file, to, user, password, progress::update);
    }
    new TextTable<Map.Entry<String, Long>>()
        .column("TABLE", Map.Entry::getKey)
        .column("ROWS", Map.Entry::getValue)
        .lines(List.copyOf(rows.entrySet()))
        .forEach(terminal()::print);
    terminal().print("The counts match. Start nodes with --database-url and --admin-token.");
  }
}
