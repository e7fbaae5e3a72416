package dev.squirrelmq.cli;

import dev.squirrelmq.server.Node;
import dev.squirrelmq.server.Setting;
import dev.squirrelmq.server.Settings;
import dev.squirrelmq.server.WiredNode;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

@Command(
    name = "serve",
    description = "Run a node until SIGTERM or Ctrl-C.",
    customSynopsis = "squirrel serve [--config FILE] [--SETTING VALUE]...")
final class Serve extends NodeCommand {
  @Override
  void run() {
    Settings settings = settings();
    CompletableFuture<Void> stop = terminal().stopRequest();
    try (Node node = WiredNode.start(settings)) {
      if (settings.jsonLogs()) {
        LoggerFactory.getLogger(Serve.class).info("Squirrel is listening on {}", node.url());
      } else {
        greet(settings, node.url());
      }
      // Gives back the memory that starting took, which an idle node would otherwise keep.
      System.gc();
      stop.join();
    }
  }

  private void greet(Settings settings, String url) {
    Terminal terminal = terminal();
    boolean everywhere = !url.contains(settings.host());
    terminal.print(
        "Squirrel is listening on " + url + (everywhere ? " and every other address" : ""));
    terminal.print("Console:     " + url + "/");
    String token;
    if (settings.adminToken() == null) {
      String file = settings.dataFolder().adminTokenFile().toString();
      terminal.print("Admin token: in " + file);
      token = "$(cat " + Terminal.shellWord(file) + ")";
    } else {
      terminal.print(
          "Admin token: the one you gave. For the command below, first put it in your shell:");
      terminal.print("  export SQUIRREL_ADMIN_TOKEN='your token'");
      token = "$SQUIRREL_ADMIN_TOKEN";
    }
    terminal.print("Publish a first message:");
    terminal.print(
        "  curl -sS -H \"Authorization: Bearer %s\" -H 'Content-Type: application/json' -d '%s' %s%s"
            .formatted(
                token,
                "{\"hello\":\"world\"}",
                // A certificate seldom names the address at which its own machine reaches it.
                url.startsWith("https:") ? "--insecure " : "",
                Terminal.shellWord(url + "/v1/topics/hello/messages")));
  }

  static String settingsHelp() {
    Map<String, String> meanings = new HashMap<>();
    for (Setting setting : Setting.values()) {
      String byDefault = setting.byDefault();
      meanings.put(
          setting.key(), setting.meaning() + (byDefault == null ? "" : " [" + byDefault + "]"));
    }
    StringBuilder text =
        new StringBuilder(
            """

              Settings, with their defaults. The flag --data-dir wins over the variable
              SQUIRREL_DATA_DIR, which wins over squirrel.data-dir in the file; and so for each.
              """);
    for (String key : Settings.keys()) {
      String flag = "--" + key.substring(Setting.PREFIX.length()).replace('.', '-');
      text.append("  %-27s %s%n".formatted(flag, meanings.getOrDefault(key, "for that broker")));
    }
    return text.toString();
  }
}
