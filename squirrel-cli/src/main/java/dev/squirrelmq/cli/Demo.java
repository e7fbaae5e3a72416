package dev.squirrelmq.cli;

import dev.squirrelmq.Trace;
import dev.squirrelmq.cli.demo.DemoEnvironment;
import dev.squirrelmq.cli.demo.DemoFailure;
import dev.squirrelmq.cli.demo.DemoTraffic;
import dev.squirrelmq.cli.demo.OrderStory;
import dev.squirrelmq.cli.demo.PrivateRabbitMq;
import dev.squirrelmq.cli.demo.TicketStory;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.server.DataFolder;
import dev.squirrelmq.server.Node;
import dev.squirrelmq.server.Setting;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Start a node in a temporary folder, and play two stories.")
final class Demo extends Subcommand {
  @Option(names = "--keep", description = "Leave the node up, with traffic, until Ctrl-C.")
  private boolean keep;

  @Option(names = "--rabbitmq", description = "Feed the credit service through a private RabbitMQ.")
  private boolean rabbitMq;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The node's port; a free one by default.")
  private int port;

  @Override
  void run() throws IOException {
    CompletableFuture<Void> stop = terminal().stopRequest();
    Path folder = Files.createTempDirectory("squirrel-demo-");
    try (PrivateRabbitMq broker =
        rabbitMq ? new PrivateRabbitMq(serversScript(), folder.resolve("rabbitmq")) : null) {
      DataFolder data = new DataFolder(folder.resolve("data"));
      Map<String, String> settings = new HashMap<>();
      settings.put(Setting.PORT.key(), String.valueOf(port));
      settings.put(Setting.DATA_DIR.key(), data.path().toString());
      settings.put(Setting.RETENTION.key(), "1h");
      if (broker != null) {
        terminal().print("Starting a private RabbitMQ; it is installed first if it is missing.");
        broker.awaitReady(stop);
        settings.put(Setting.MQ.key(), "rabbitmq");
        settings.put("squirrel.rabbitmq.url", broker.url());
      }
      try (Node node = Node.builder(settings).start();
          SquirrelClient client = SquirrelClient.builder(node.url(), node.adminToken()).build();
          DemoEnvironment demo = new DemoEnvironment(client, terminal()::print, stop)) {
        try {
          play(demo, node.url(), data, broker);
        } finally {
          node.engine().drain(); // Stop before the services do, so that no push is cut off.
          if (broker != null) {
            broker.stopConsuming();
          }
        }
      }
    } catch (CancellationException e) {
      terminal().print("Stopped.");
    } catch (DemoFailure e) {
      throw new CommandFailure(ExitCode.FAILED, String.valueOf(e.getMessage()));
    } finally {
      deleteTree(folder);
    }
  }

  private void play(
      DemoEnvironment demo, String url, DataFolder data, @Nullable PrivateRabbitMq broker) {
    Terminal terminal = terminal();
    terminal.print("A node is listening on " + url + ", with its data in " + data.path());
    Trace trace = new OrderStory(demo).play(broker);
    new TicketStory(demo).play();
    terminal.print("");
    terminal.print(
        "The trace of the first order, as `squirrel trace " + trace.id() + "` shows it:");
    terminal.print("");
    TraceView.lines(trace).forEach(terminal::print);
    if (keep) {
      DemoTraffic traffic = new DemoTraffic(demo);
      String tokenFile = Terminal.shellWord(data.adminTokenFile().toString());
      terminal.print("");
      terminal.print("The node stays up, with traffic, until Ctrl-C. Its data is deleted then.");
      terminal.print("Console:      " + url + "/");
      terminal.print("Admin token:  cat " + tokenFile);
      terminal.print(
          "Command line: export SQUIRREL_URL=" + url + " SQUIRREL_TOKEN=$(cat " + tokenFile + ")");
      traffic.run();
    }
  }

  private static void deleteTree(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  /** The jar of a checkout is squirrel-server/target/squirrel.jar. */
  private static Path serversScript() {
    URI jar = URI.create(Demo.class.getProtectionDomain().getCodeSource().getLocation().toString());
    Path script = Path.of(jar).resolve("../../../bin/servers").normalize();
    if (!Files.isExecutable(script)) {
      throw CommandFailure.badInput("--rabbitmq needs bin/servers, so run it from a git checkout");
    }
    return script;
  }
}
