package dev.squirrelmq.cli;

import dev.squirrelmq.App;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Page;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.server.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;

/** One node for all the tests of commands that talk to one, and a new app for each test. */
abstract class OnANode {
  private static final AtomicInteger APPS = new AtomicInteger();
  static final Node NODE = start();
  static final Shell ADMIN =
      Shell.BARE.with("SQUIRREL_URL", NODE.url()).with("SQUIRREL_TOKEN", NODE.adminToken());

  final String app = newApp();
  final Squirrel squirrel = NODE.engine().admin(app);
  final Shell shell = ADMIN.with("SQUIRREL_APP", app);

  @TempDir Path folder;

  static String newApp() {
    String name = "app" + APPS.incrementAndGet();
    NODE.squirrel().apps().put(name, App.Settings.UNLIMITED);
    return name;
  }

  void subscribe(String name, String pattern) {
    squirrel
        .subscriptions()
        .put(name, SubscriptionSettings.builder(TargetSettings.pull(), pattern).build());
  }

  List<Delivery> pull(String subscription) {
    return squirrel
        .inlet(subscription)
        .pull(new Inlet.Request(1000, Duration.ofSeconds(60), Duration.ofHours(1)))
        .join();
  }

  List<Trace> messages() {
    return Page.all(paging -> squirrel.messages().list(MessageQuery.ALL, paging));
  }

  Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private static Node start() {
    try {
      Path data = Files.createTempDirectory(Path.of("target"), "node");
      return Node.builder(Map.of("squirrel.port", "0", "squirrel.data-dir", data.toString()))
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
