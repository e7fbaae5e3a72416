package dev.squirrelmq.testbed;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A node run from squirrel.jar. It keeps its port and its data folder across restarts. */
public final class NodeProcess implements AutoCloseable {
  public static final String ADMIN_TOKEN = "admin-token-for-tests";

  /** Sets up a node: SQLite in a new folder and a 256 MiB heap, unless told otherwise. */
  public static final class Builder {
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private List<String> wrapper = List.of();
    private String heap = "256m";
    private boolean quickStart = true;
    private Supplier<Path> jar = Project::jar;

    private Builder() {}

    /** A setting by its key, such as squirrel.retention. */
    public Builder setting(String key, Object value) {
      return environment(variable(key), value.toString());
    }

    public Builder environment(String name, String value) {
      environment.put(name, value);
      return this;
    }

    public Builder database(Database database) {
      return setting("squirrel.database.url", database.url())
          .setting("squirrel.database.username", database.user())
          .setting("squirrel.database.password", database.password());
    }

    public Builder rabbitMq(RabbitMq broker) {
      return setting("squirrel.mq", "rabbitmq")
          .setting("squirrel.rabbitmq.url", broker.url())
          .setting("squirrel.rabbitmq.management-url", broker.managementUrl());
    }

    /** Adds Kafka to the brokers that are set so far. */
    public Builder kafka(String servers) {
      environment.merge(
          variable("squirrel.mq"), "kafka", (earlier, added) -> earlier + "," + added);
      return setting("squirrel.kafka.bootstrap-servers", servers);
    }

    /** The largest heap, as -Xmx takes it. */
    public Builder heap(String size) {
      heap = size;
      return this;
    }

    /** The most file descriptors that the node may have. */
    public Builder fileDescriptors(int count) {
      wrapper = List.of("prlimit", "--nofile=" + count);
      return this;
    }

    /** Another jar than that of this checkout. */
    public Builder jar(Path other) {
      jar = () -> other;
      return this;
    }

    public Builder jvmOptions(String... options) {
      jvmOptions.addAll(List.of(options));
      return this;
    }

    /** Uses the JVM's own compiler and collector, in place of those that start fastest. */
    public Builder fullSpeed() {
      quickStart = false;
      return this;
    }

    /** Starts the node and waits until it listens. */
    public NodeProcess start() {
      NodeProcess node = launch();
      node.awaitReady();
      return node;
    }

    /** Starts the node without waiting. */
    public NodeProcess launch() {
      return new NodeProcess(this);
    }

    private List<String> command(Path temporaryFolder) {
      List<String> command = new ArrayList<>(wrapper);
      // The SQLite driver unpacks a library there, which a killed node may leave behind.
      command.addAll(List.of(java(), "-Djava.io.tmpdir=" + temporaryFolder, "-Xmx" + heap));
      if (quickStart) {
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(Unchecked.get(() -> ClassArchive.options(Project.jar())));
      }
      command.addAll(jvmOptions);
      command.addAll(List.of("-jar", jar.get().toString(), "serve"));
      return command;
    }
  }

  private final Path folder = Cleanup.temporaryFolder("node");
  private final Map<String, String> environment = new ConcurrentHashMap<>();
  private final List<String> command;
  private volatile ChildProcess process;

  private NodeProcess(Builder builder) {
    environment.put("SQUIRREL_PORT", String.valueOf(Ports.reserve()));
    environment.put("SQUIRREL_DATA_DIR", folder.resolve("data").toString());
    environment.put("SQUIRREL_ADMIN_TOKEN", ADMIN_TOKEN);
    environment.putAll(builder.environment);
    command = builder.command(folder);
    process = spawn();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The java command of the JVM that runs the tests. */
  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  public int port() {
    return Integer.parseInt(setting("squirrel.port"));
  }

  public String url() {
    boolean tls = environment.containsKey("SQUIRREL_TLS_CERT");
    return (tls ? "https" : "http") + "://127.0.0.1:" + port();
  }

  public Path dataDir() {
    return Path.of(setting("squirrel.data-dir"));
  }

  public String adminToken() {
    return setting("squirrel.admin-token");
  }

  /** The HTTP API, as the admin in the app default. */
  public Api admin() {
    return new Api(url()).token(adminToken());
  }

  /** Makes an app with a name of its own, and returns the API as the admin in it. */
  public Api newApp() {
    String name = "app-" + UUID.randomUUID();
    admin().put("/v1/apps/" + name, "{}").expect(201);
    return admin().app(name);
  }

  /** Its output, over all restarts. */
  public String log() {
    return ChildProcess.read(folder.resolve("log"));
  }

  /** The process of the latest start. */
  public ChildProcess process() {
    return process;
  }

  public void awaitReady() {
    process.await("the node was listening", () -> process.output().contains("listening on http"));
  }

  /** Sends SIGTERM, and returns the exit status. */
  public int stop() {
    return process.end("TERM");
  }

  public void kill() {
    process.end("KILL");
  }

  /** Sends SIGSTOP. */
  public void freeze() {
    process.signal("STOP");
  }

  /** Sends SIGCONT. */
  public void thaw() {
    process.signal("CONT");
  }

  /** Changes a setting for the next start. */
  public void set(String key, Object value) {
    environment.put(variable(key), value.toString());
  }

  /** Stops it cleanly if it runs, starts it again, and waits until it listens. */
  public void restart() {
    stop();
    process = spawn();
    awaitReady();
  }

  @Override
  public void close() {
    kill();
    Cleanup.delete(folder);
  }

  private String setting(String key) {
    return requireNonNull(environment.get(variable(key)));
  }

  private ChildProcess spawn() {
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("SQUIRREL_"));
    builder.environment().putAll(environment);
    return new ChildProcess(builder, folder.resolve("log"), "KILL");
  }

  private static String variable(String key) {
    return key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }
}
