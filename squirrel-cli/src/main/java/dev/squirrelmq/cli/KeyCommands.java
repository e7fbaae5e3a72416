package dev.squirrelmq.cli;

import dev.squirrelmq.Key;
import dev.squirrelmq.json.Replies;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "keys", description = "Manage keys, the credentials of services and third parties.")
final class KeyCommands extends ResourceCommands<Key.Settings, Key> {
  KeyCommands() {
    super(ResourceKind.KEY);
  }

  @Override
  TextTable<Key> table() {
    return new TextTable<Key>()
        .column("NAME", Key::name)
        .column("ROLE", key -> key.settings().role())
        .column("PUBLISH", key -> key.settings().publish())
        .column("SUBSCRIBE", key -> key.settings().subscribe())
        .column("TENANTS", key -> key.settings().tenants())
        .column("RATE", key -> key.settings().ratePerSecond())
        .column("KEEP FOR", key -> key.settings().keepFor())
        .column("BODIES", key -> key.settings().bodies());
  }

  @Override
  List<String> welcome(Key created) {
    return List.of("Its token, shown only this once: " + created.token());
  }

  @Command(
      name = "put",
      aliases = "create",
      description = "Create a key, or change the given rights.")
  void put(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--role",
              paramLabel = "ROLE",
              description = "owner, viewer, or by default client.")
          Key.@Nullable Role role,
      @Option(
              names = "--publish",
              paramLabel = "PATTERN",
              description = "Where it may publish; may be repeated.")
          @Nullable List<String> publish,
      @Option(
              names = "--subscribe",
              paramLabel = "PATTERN",
              description = "What it may receive; may be repeated.")
          @Nullable List<String> subscribe,
      @Option(
              names = "--tenant",
              paramLabel = "TENANT",
              description = "Its only tenant; may be repeated.")
          @Nullable List<String> tenants,
      @Option(names = "--rate", paramLabel = "N", description = "Messages per second.")
          @Nullable Double rate,
      @Option(
              names = "--private-targets",
              negatable = true,
              description = "Whether it may push to private addresses.")
          @Nullable Boolean privateTargets,
      @Option(
              names = "--keep-for",
              paramLabel = "DURATION",
              description =
                  "How long a client's deliveries may stay pending or dead; 14d by default.")
          @Nullable Duration keepFor,
      @Option(
              names = "--bodies",
              negatable = true,
              description =
                  "Whether a viewer sees bodies, headers and replies; it does by default.")
          @Nullable Boolean bodies,
      @Mixin ExpressionOptions expressions) {
    save(
        name,
        key -> {
          key.set("role", role);
          key.set("publish", publish);
          key.set("subscribe", subscribe);
          key.set("tenants", tenants);
          key.set("ratePerSecond", rate);
          key.set("privateTargets", privateTargets);
          key.set("keepFor", keepFor);
          key.set("bodies", bodies);
          expressions.layOver(key);
        });
  }

  @Command(name = "rotate", description = "Make a new token.")
  void rotate(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--grace",
              paramLabel = "DURATION",
              description = "How long the old one works; 1h by default.")
          @Nullable Duration grace,
      @Mixin RotationOptions rotation) {
    rotation.check(squirrel().keys().get(name).graceUntil(), grace);
    Key key = squirrel().keys().rotate(name, grace);
    show(key, "The new token, shown only this once: " + key.token());
  }

  @Command(name = "amqp-credentials", description = "Make a broker user for an owner key.")
  void amqpCredentials(@Parameters(paramLabel = "NAME") String name) {
    String uri = squirrel().keys().amqpCredentials(name);
    show(new Replies.AmqpCredentials(uri), uri);
  }
}
