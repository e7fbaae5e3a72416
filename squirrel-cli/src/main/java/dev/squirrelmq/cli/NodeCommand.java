package dev.squirrelmq.cli;

import dev.squirrelmq.Rules;
import dev.squirrelmq.server.GivenSetting;
import dev.squirrelmq.server.ServiceLinks;
import dev.squirrelmq.server.Setting;
import dev.squirrelmq.server.Settings;
import dev.squirrelmq.server.StartupException;
import dev.squirrelmq.server.StoreLocation;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** A command that takes a node's settings: from flags, else the environment, else a file. */
abstract class NodeCommand extends Subcommand {
  private static final String VARIABLE_PREFIX = "SQUIRREL_";

  /** Read by the commands that talk to a node, often in the same shell. */
  private static final Set<String> CLIENT_VARIABLES =
      Set.of("SQUIRREL_URL", "SQUIRREL_TOKEN", "SQUIRREL_APP", "SQUIRREL_CONFIG");

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "A YAML or properties file of settings (SQUIRREL_CONFIG).")
  private @Nullable Path config;

  /** These are not picocli options, because a plug-in adds settings at run time. */
  @Unmatched private List<String> flags = new ArrayList<>();

  final Settings settings() {
    List<GivenSetting> given = new ArrayList<>(fromFlags());
    List<GivenSetting> variables = fromEnvironment();
    given.addAll(variables);
    Optional.ofNullable(config)
        .or(() -> terminal().variable("SQUIRREL_CONFIG").map(Path::of))
        .ifPresent(file -> given.addAll(SettingsFile.read(file, terminal().environment())));
    String standard = "OTEL_EXPORTER_OTLP_ENDPOINT";
    terminal()
        .variable(standard)
        .ifPresent(
            url -> given.add(new GivenSetting(Setting.OTLP_ENDPOINT.key(), url, standard, false)));
    Settings settings;
    try {
      settings = new Settings(given);
    } catch (StartupException e) {
      throw CommandFailure.badInput(String.valueOf(e.getMessage()));
    }
    Logs.start(settings.jsonLogs(), settings.logLevel());
    settings.ignored().stream()
        .filter(variables::contains)
        .forEach(
            unknown ->
                LoggerFactory.getLogger(NodeCommand.class)
                    .warn("{} is an unknown setting, and is ignored", unknown.origin()));
    return settings;
  }

  /** Takes the first argument that is neither a flag nor a flag's value. */
  final Path fileArgument() {
    for (int i = 0; i < flags.size(); i += flags.get(i).contains("=") ? 1 : 2) {
      if (!flags.get(i).startsWith("--")) {
        return Path.of(flags.remove(i));
      }
    }
    throw CommandFailure.badInput("FILE is missing");
  }

  final Path sqliteFile() {
    if (settings().database() instanceof StoreLocation.Sqlite sqlite) {
      return sqlite.file();
    }
    throw CommandFailure.badInput(
        "this is for SQLite; with a server use its own tools, such as pg_dump or mysqldump");
  }

  /** The last of two equal flags counts, as in most programs. */
  private List<GivenSetting> fromFlags() {
    Deque<GivenSetting> given = new ArrayDeque<>();
    Deque<String> rest = new ArrayDeque<>(flags);
    while (!rest.isEmpty()) {
      String[] flag = rest.pop().split("=", 2);
      if (!flag[0].startsWith("--")) {
        throw CommandFailure.badInput(
            "unexpected argument " + Rules.quote(flag[0]) + "; a setting is given as --NAME VALUE");
      }
      if (flag.length == 1 && (rest.isEmpty() || rest.getFirst().startsWith("--"))) {
        throw CommandFailure.badInput(
            flag[0] + " needs a value, or is unknown; see `squirrel serve --help`");
      }
      String name = flag[0].substring(2);
      given.push(
          new GivenSetting(
              name.startsWith(Setting.PREFIX) ? name : Setting.PREFIX + name,
              flag.length == 2 ? flag[1] : rest.pop(),
              flag[0],
              false));
    }
    return List.copyOf(given);
  }

  private List<GivenSetting> fromEnvironment() {
    return new TreeMap<>(terminal().environment())
        .entrySet().stream()
            .filter(it -> it.getKey().startsWith(VARIABLE_PREFIX))
            .filter(it -> !CLIENT_VARIABLES.contains(it.getKey()))
            .filter(it -> !ServiceLinks.includes(it.getKey(), it.getValue()))
            .map(it -> new GivenSetting(it.getKey(), it.getValue(), it.getKey(), true))
            .toList();
  }
}
