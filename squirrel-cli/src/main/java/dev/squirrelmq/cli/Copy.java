package dev.squirrelmq.cli;

import dev.squirrelmq.server.DataFolder;
import dev.squirrelmq.server.StoreLocation;
import dev.squirrelmq.store.StoreCopy;
import dev.squirrelmq.store.StoreCopy.Endpoint;
import dev.squirrelmq.store.Stores;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "copy", description = "Move a stopped installation to an empty database.")
final class Copy extends Subcommand {
  @Option(
      names = "--from",
      required = true,
      paramLabel = "URL",
      description = "A database's JDBC URL, or just a SQLite file or its data folder.")
  private String from = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "URL",
      description = "The JDBC URL of a PostgreSQL, MySQL, MariaDB or SQLite database.")
  private String to = "";

  @Option(
      names = "--username",
      paramLabel = "USER",
      description =
          "The server's user (SQUIRREL_DATABASE_USERNAME); the password is SQUIRREL_DATABASE_PASSWORD.")
  private @Nullable String username;

  @Option(
      names = "--from-username",
      paramLabel = "USER",
      description = "The source's user, if it is another; its password is SQUIRREL_FROM_PASSWORD.")
  private @Nullable String fromUsername;

  @Override
  void run() {
    Endpoint source = source();
    Endpoint target = target();
    Map<String, Long> rows;
    try (Progress progress = new Progress(terminal(), "rows")) {
      rows = StoreCopy.copy(source, target, progress::update);
    }
    new TextTable<Map.Entry<String, Long>>()
        .column("TABLE", Map.Entry::getKey)
        .column("ROWS", Map.Entry::getValue)
        .lines(List.copyOf(rows.entrySet()))
        .forEach(terminal()::print);
    terminal()
        .print(
            target instanceof Endpoint.Server
                ? "The counts match. Start nodes with --database-url and --admin-token."
                : "The counts match. Start a node with --database-url.");
  }

  private Endpoint source() {
    if (Stores.isServer(from)) {
      return new Endpoint.Server(
          from,
          fromUsername != null ? fromUsername : user(),
          terminal().variable("SQUIRREL_FROM_PASSWORD").orElseGet(this::password));
    }
    if (!from.startsWith(StoreLocation.SQLITE_URL)
        && (from.startsWith("jdbc:") || from.contains("://"))) {
      throw unknownUrl("--from");
    }
    Path file = sqliteFile(from);
    if (!Files.isRegularFile(file)) {
      throw new CommandFailure(ExitCode.NOT_FOUND, file + ": no such file");
    }
    return new Endpoint.File(file);
  }

  private Endpoint target() {
    if (Stores.isServer(to)) {
      return new Endpoint.Server(to, user(), password());
    }
    if (!to.startsWith(StoreLocation.SQLITE_URL)) {
      throw unknownUrl("--to");
    }
    Path file = sqliteFile(to);
    new StoreLocation.Sqlite(file).create();
    return new Endpoint.File(file);
  }

  private @Nullable String user() {
    return username != null
        ? username
        : terminal().variable("SQUIRREL_DATABASE_USERNAME").orElse(null);
  }

  private @Nullable String password() {
    return terminal().variable("SQUIRREL_DATABASE_PASSWORD").orElse(null);
  }

  private static Path sqliteFile(String url) {
    Path place = Path.of(url.replaceFirst("^" + StoreLocation.SQLITE_URL, "")).toAbsolutePath();
    return Files.isDirectory(place) ? new DataFolder(place).databaseFile() : place;
  }

  /** The message does not repeat the URL, which may hold a password. */
  private static CommandFailure unknownUrl(String option) {
    return CommandFailure.badInput(
        option + " must start with jdbc:postgresql:, jdbc:mysql:, jdbc:mariadb: or jdbc:sqlite:");
  }
}
