package dev.squirrelmq.cli;

import dev.squirrelmq.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sources", description = "Manage sources, the taps on a broker's exchanges.")
final class SourceCommands extends ResourceCommands<Source.Settings, Source> {
  SourceCommands() {
    super(ResourceKind.SOURCE);
  }

  @Override
  TextTable<Source> table() {
    return new TextTable<Source>()
        .column("NAME", Source::name)
        .column("EXCHANGE", source -> source.settings().exchange())
        .column("KEYS", source -> source.settings().keys())
        .column("TOPIC", source -> source.settings().topic());
  }

  @Command(
      name = "put",
      aliases = "create",
      description = "Create a source, or change what is given.")
  void put(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--exchange", paramLabel = "NAME", description = "An existing exchange.")
          @Nullable String exchange,
      @Option(names = "--key", paramLabel = "KEY", description = "A binding key; may be repeated.")
          @Nullable List<String> keys,
      @Option(
              names = "--topic",
              paramLabel = "TOPIC",
              description = "Stands in for a routing key that is empty or no valid topic.")
          @Nullable String topic) {
    save(
        name,
        source -> {
          source.set("exchange", exchange);
          source.set("keys", keys);
          source.set("topic", topic);
        });
  }
}
