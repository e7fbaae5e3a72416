package dev.squirrelmq.test;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.server.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A real node in this process, on a free loopback port and a temporary folder.
 *
 * <p>In a field with {@code @RegisterExtension} JUnit closes it: after the class if the field is
 * static, else after each test. Anywhere else, close it yourself.
 */
public final class TestNode
    implements AutoCloseable, BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  private final Path folder;
  private final TestClock clock = new TestClock(this::clockMoved);
  private final Node node;
  private final AtomicInteger recordings = new AtomicInteger();
  private final AtomicReference<@Nullable String> owningClass = new AtomicReference<>();

  private TestNode(Path folder, Map<String, String> settings) {
    this.folder = folder;
    Map<String, String> all = new HashMap<>();
    all.put("squirrel.data-dir", folder.toString());
    all.put("squirrel.port", "0");
    all.putAll(settings);
    node = Node.builder(all).clock(clock).start();
  }

  public static TestNode start() {
    return start(Map.of());
  }

  /** Starts a node with settings of its own, by keys such as {@code squirrel.max-body-size}. */
  public static TestNode start(Map<String, String> settings) {
    Path folder;
    try {
      folder = Files.createTempDirectory("squirrel-test-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      return new TestNode(folder, settings);
    } catch (RuntimeException e) {
      delete(folder);
      throw e;
    }
  }

  /** The admin's view of the app {@code default}, without HTTP in between. */
  public Squirrel squirrel() {
    return node.squirrel();
  }

  /** The admin's view of another app, which must exist. */
  public Squirrel inApp(String app) {
    return node.engine().admin(app);
  }

  /** The view that a key's token gives. */
  public Squirrel as(String token) {
    return Futures.await(node.engine().authenticate(token, null));
  }

  /** The address of the HTTP API, for {@code squirrel.url} or a client. */
  public String url() {
    return node.url();
  }

  public String adminToken() {
    return node.adminToken();
  }

  /** The node's clock. Give it to the code under test too, if that computes due times. */
  public TestClock clock() {
    return clock;
  }

  /** Moves the clock ahead. */
  public void advance(Duration time) {
    clock.advance(time);
  }

  /** Records what the app {@code default} routes to these topic patterns from now on. */
  public Recording record(String... topics) {
    String name = "recording-" + recordings.incrementAndGet();
    squirrel()
        .subscriptions()
        .put(name, SubscriptionSettings.builder(TargetSettings.pull(), topics).build());
    return new Recording(squirrel().inlet(name), List.of(topics));
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    // Nested classes get these calls too, and must leave the node to the outermost.
    owningClass.compareAndSet(null, context.getUniqueId());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (owningClass.get() == null) {
      close();
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (context.getUniqueId().equals(owningClass.get())) {
      close();
    }
  }

  /** Stops the node and deletes its data. */
  @Override
  public synchronized void close() {
    node.close();
    if (Files.exists(folder)) {
      delete(folder);
    }
  }

  private void clockMoved() {
    node.engine().clockMoved();
  }

  private static void delete(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
