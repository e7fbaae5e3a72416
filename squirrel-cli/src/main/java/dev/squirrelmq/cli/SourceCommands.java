package dev.squirrelmq.cli;

import dev.squirrelmq.Published;
import dev.squirrelmq.Source;
import dev.squirrelmq.WebhookVerification;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sources",
    description = "Manage sources, such as schedules, webhooks and exchanges.")
final class SourceCommands extends ResourceCommands<Source.Settings, Source> {
  SourceCommands() {
    super(ResourceKind.SOURCE);
  }

  /** The path of a webhook source, if the reply has a secret one. */
  static @Nullable String secretPath(Source source) {
    return source.settings() instanceof Source.Webhook webhook
            && webhook.verify().scheme() == WebhookVerification.Scheme.PATH
        ? source.path()
        : null;
  }

  @Override
  TextTable<Source> table() {
    return new TextTable<Source>()
        .column("NAME", Source::name)
        .column("TYPE", source -> source.settings().type())
        .column("FROM", SourceCommands::origin)
        .column(
            "TOPIC", source -> ResourceKind.fields(source.settings()).path("topic").textValue());
  }

  @Override
  List<String> notes(Source saved) {
    if (saved.next() != null && !saved.next().isEmpty()) {
      return List.of("Its next tick: " + saved.next().get(0));
    }
    if (saved.path() == null) {
      return List.of();
    }
    String once = secretPath(saved) == null ? "" : ", shown only this once";
    return List.of("Its path" + once + ": " + saved.path());
  }

  @Command(
      name = "put",
      aliases = "create",
      description = "Create a source, or change what is given.")
  void put(@Parameters(paramLabel = "NAME") String name, @Mixin SourceOptions options) {
    save(name, source -> options.applyTo(source, terminal()));
  }

  @Command(name = "rotate", description = "Make a new secret path for a webhook.")
  void rotate(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--grace",
              paramLabel = "DURATION",
              description = "How long the old path works; 1h by default.")
          @Nullable Duration grace,
      @Mixin RotationOptions rotation) {
    rotation.check(squirrel().sources().get(name).graceUntil(), grace);
    Source source = squirrel().sources().rotate(name, grace);
    show(source, "The new path, shown only this once: " + source.path());
  }

  @Command(name = "pause", description = "Stop a schedule's ticks.")
  void pause(@Parameters(paramLabel = "NAME") String name) {
    show(squirrel().sources().pause(name), "Paused " + name + ".");
  }

  @Command(name = "resume", description = "Let a schedule go on with its next tick.")
  void resume(@Parameters(paramLabel = "NAME") String name) {
    show(squirrel().sources().resume(name), "Resumed " + name + ".");
  }

  @Command(name = "run", description = "Publish one tick of a schedule now.")
  void runNow(@Parameters(paramLabel = "NAME") String name) {
    Published published = squirrel().sources().run(name);
    show(published, "Published " + published.id() + ".");
  }

  private static String origin(Source source) {
    if (source.settings() instanceof Source.Schedule schedule) {
      String state = Boolean.TRUE.equals(source.paused()) ? ", paused" : "";
      return schedule.cron() + " (" + schedule.zone() + ")" + state;
    }
    if (source.settings() instanceof Source.Kafka kafka) {
      return DisplayText.of(kafka.topics());
    }
    if (source.settings() instanceof Source.Amqp amqp) {
      return amqp.exchange() + " (" + DisplayText.of(amqp.keys()) + ")";
    }
    return source.path() == null ? "a secret path" : source.path();
  }
}
