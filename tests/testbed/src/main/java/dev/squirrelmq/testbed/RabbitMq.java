package dev.squirrelmq.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A private RabbitMQ broker with the management plug-in, and the user guest. */
public final class RabbitMq extends Server {
  private static @Nullable RabbitMq shared;
  private final AtomicInteger virtualHosts = new AtomicInteger();

  private RabbitMq(String... configuration) {
    super("rabbitmq", 4, configuration);
  }

  /** One for the whole JVM. A test that stops it, or raises an alarm, starts its own. */
  public static synchronized RabbitMq shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** Starts one, with more lines for rabbitmq.conf. */
  public static RabbitMq start(String... configuration) {
    var broker = new RabbitMq(configuration);
    broker.resume();
    return broker;
  }

  /** Starts one that can form a cluster with the others at this port mapper. */
  static RabbitMq startAt(Server portMapper) {
    var broker = new RabbitMq();
    broker.write("epmd", String.valueOf(portMapper.port()));
    Path cookie = broker.write(".erlang.cookie", "cluster-for-tests");
    Unchecked.run(
        () -> Files.setPosixFilePermissions(cookie, Set.of(PosixFilePermission.OWNER_READ)));
    broker.resume();
    return broker;
  }

  /** The URL of the default virtual host. */
  public String url() {
    return "amqp://guest:guest@127.0.0.1:" + port();
  }

  public String managementUrl() {
    return "http://127.0.0.1:" + (port() + 1);
  }

  /** The management API, signed in. */
  public Api management() {
    String credentials = Base64.getEncoder().encodeToString("guest:guest".getBytes(UTF_8));
    return new Api(managementUrl()).header("Authorization", "Basic " + credentials);
  }

  /** Makes an empty virtual host, and returns its URL. */
  public String newVirtualHost() {
    String name = "test" + virtualHosts.incrementAndGet();
    management().put("/api/vhosts/" + name, "{}").expect(201);
    var everything = Map.of("configure", ".*", "write", ".*", "read", ".*");
    management().put("/api/permissions/" + name + "/guest", everything).ok();
    return url() + "/" + name;
  }

  /** Raises or clears the memory alarm, which blocks connections that publish. */
  public void memoryAlarm(boolean raised) {
    control("set_vm_memory_high_watermark", raised ? "0" : "0.6");
  }

  /** Runs rabbitmqctl, and returns its output. */
  public String control(String... arguments) {
    var builder = script("rabbitmqctl", folder().toString(), String.valueOf(port()));
    builder.command().addAll(List.of(arguments));
    return ChildProcess.run(builder);
  }

  @Override
  boolean isReady() {
    return Ports.accepts(port()) && Ports.accepts(port() + 1);
  }
}
