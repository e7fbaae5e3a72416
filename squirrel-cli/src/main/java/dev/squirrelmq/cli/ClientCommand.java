package dev.squirrelmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.server.DataFolder;
import dev.squirrelmq.server.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** A command that talks to a node over HTTP. */
abstract class ClientCommand extends Subcommand {
  private static final String LOCAL_NODE =
      "http://" + Setting.HOST.byDefault() + ":" + Setting.PORT.byDefault();
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Pattern LOOPBACK =
      Pattern.compile("https?://(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?/?");

  @Option(
      names = "--url",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      order = 100,
      description = "The node (SQUIRREL_URL); http://127.0.0.1:7420 by default.")
  private @Nullable String url;

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      scope = ScopeType.INHERIT,
      order = 101,
      description = "A token (SQUIRREL_TOKEN); for a local node, its admin token by default.")
  private @Nullable String token;

  @Option(
      names = "--app",
      paramLabel = "APP",
      scope = ScopeType.INHERIT,
      order = 102,
      description = "The app that the admin acts in (SQUIRREL_APP).")
  private @Nullable String app;

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      order = 103,
      description = "Print JSON, for scripts.")
  private boolean json;

  private @Nullable SquirrelClient client;

  final SquirrelClient squirrel() {
    if (client == null) {
      client = connect();
    }
    return client;
  }

  /** The caller's view of the named app, or of the app that it chose or belongs to. */
  final Squirrel squirrel(@Nullable String name) {
    return name == null ? squirrel() : squirrel().inApp(name);
  }

  final Optional<String> chosenApp() {
    return given(app, "SQUIRREL_APP");
  }

  final boolean json() {
    return json;
  }

  /** Prints a result as JSON on one line, or else as lines for people. */
  final void show(Object result, Supplier<List<String>> forPeople) {
    if (json) {
      terminal().print(new String(Json.write(result), UTF_8));
    } else {
      forPeople.get().forEach(terminal()::print);
    }
  }

  final void show(Object result, String sentence) {
    show(result, () -> List.of(sentence));
  }

  final <T> void show(List<T> items, TextTable<T> table) {
    show(items, () -> table.lines(items));
    if (items.isEmpty() && !json) {
      terminal().note("There are none.");
    }
  }

  /** Shows the first items of a list, and says so if there are more. */
  final <T> void show(Function<Paging, Page<T>> list, int limit, TextTable<T> table) {
    Rules.range("--limit", limit, 1, 1_000_000);
    List<T> items = new ArrayList<>();
    String cursor = null;
    do {
      Page<T> page = list.apply(new Paging(Math.min(limit - items.size(), Limits.PAGE), cursor));
      items.addAll(page.items());
      cursor = page.next();
    } while (cursor != null && items.size() < limit);
    show(items, table);
    if (cursor != null) {
      terminal().note("These are the first " + limit + "; a larger --limit shows any more.");
    }
  }

  private SquirrelClient connect() {
    String node = given(url, "SQUIRREL_URL").orElse(LOCAL_NODE);
    String secret =
        given(token, "SQUIRREL_TOKEN")
            .or(() -> LOOPBACK.matcher(node).matches() ? localAdminToken() : Optional.empty())
            .orElseThrow(
                () ->
                    new CommandFailure(
                        ExitCode.NOT_PERMITTED, "no token: set SQUIRREL_TOKEN, or give --token"));
    SquirrelClient made =
        SquirrelClient.builder(node, secret)
            .app(chosenApp().orElse(null))
            .retryFor(PATIENCE)
            .build();
    root().atEnd(made::close);
    return made;
  }

  /** The admin token that {@code serve} would use if it were started from this shell. */
  private Optional<String> localAdminToken() {
    String folder =
        terminal()
            .variable("SQUIRREL_DATA_DIR")
            .orElse(requireNonNull(Setting.DATA_DIR.byDefault()));
    Path file = new DataFolder(Path.of(folder)).adminTokenFile();
    return terminal()
        .variable("SQUIRREL_ADMIN_TOKEN")
        .or(() -> Optional.of(file).filter(Files::isReadable).map(TextFiles::read))
        .map(String::strip);
  }

  private Optional<String> given(@Nullable String option, String variable) {
    return Optional.ofNullable(option).or(() -> terminal().variable(variable));
  }
}
