package dev.squirrelmq.cli;

import picocli.CommandLine.Command;

@Command(
    name = "export",
    description = "Print apps, keys, subscriptions and sources as YAML or JSON, for apply.",
    footer = {
      "",
      "The admin gets every app, unless --app names one. Each secret becomes a variable."
    })
final class Export extends ClientCommand {
  @Override
  void run() {
    ExportedFile file = new ExportedFile(this);
    if (json()) {
      file.tree().toPrettyString().lines().forEach(terminal()::print);
    } else {
      // YAML escapes control characters in its own way, which must survive to be read back.
      terminal().out().print(Yaml.write(file.tree()));
      terminal().out().flush();
    }
    if (!file.secrets().isEmpty()) {
      terminal()
          .note(
              "To apply this to another node, set: " + String.join(", ", file.secrets().keySet()));
    }
  }
}
