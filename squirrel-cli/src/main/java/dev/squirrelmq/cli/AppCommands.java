package dev.squirrelmq.cli;

import dev.squirrelmq.App;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "apps", description = "Manage apps, the isolated namespaces.")
final class AppCommands extends ResourceCommands<App.Settings, App> {
  AppCommands() {
    super(ResourceKind.APP);
  }

  @Override
  TextTable<App> table() {
    return new TextTable<App>()
        .column("NAME", App::name)
        .column("RATE", app -> app.settings().ratePerSecond())
        .column("MAX PENDING", app -> app.settings().maxPending())
        .column("MAX SUBSCRIPTIONS", app -> app.settings().maxSubscriptions())
        .column("RETENTION", app -> app.settings().retention())
        .column("KAFKA TOPICS", app -> app.settings().kafkaTopics());
  }

  @Command(
      name = "put",
      aliases = "create",
      description = "Create an app, or change the given limits.")
  void put(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--rate", paramLabel = "N", description = "Messages per second.")
          @Nullable Double rate,
      @Option(
              names = "--max-pending",
              paramLabel = "N",
              description = "Scheduled messages plus pending deliveries.")
          @Nullable Long maxPending,
      @Option(names = "--max-subscriptions", paramLabel = "N", description = "Subscriptions.")
          @Nullable Integer maxSubscriptions,
      @Option(
              names = "--retention",
              paramLabel = "DURATION",
              description = "How long a finished message is kept; the node's time by default.")
          @Nullable Duration retention,
      @Option(
              names = "--kafka-topic",
              paramLabel = "NAME",
              description =
                  "A Kafka topic that its owners may use, or a prefix and *; may be repeated.")
          @Nullable List<String> kafkaTopics) {
    save(
        name,
        app -> {
          app.set("ratePerSecond", rate);
          app.set("maxPending", maxPending);
          app.set("maxSubscriptions", maxSubscriptions);
          app.set("retention", retention);
          app.set("kafkaTopics", kafkaTopics);
        });
  }
}
