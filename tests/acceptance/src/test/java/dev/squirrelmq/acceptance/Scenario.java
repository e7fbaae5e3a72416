package dev.squirrelmq.acceptance;

import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Receiver;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test once per database, on a shared node, with an app and a receiver of its own. */
@ParameterizedClass(name = "{0}")
@MethodSource("dev.squirrelmq.acceptance.StoreKind#available")
abstract class Scenario {
  static final String QUICK_RETRY = "retry: {initialDelay: '20ms', multiplier: 1}";
  static final String SLOW_RETRY = "retry: {initialDelay: '1h', maxDelay: '1h'}";
  static final String NO_RETRY = "retry: {maxAttempts: 1}";

  private static final Map<StoreKind, NodeProcess> NODES = new ConcurrentHashMap<>();

  @Parameter StoreKind store;
  @AutoClose final Receiver receiver = Receiver.start();
  NodeProcess node;

  /** The admin, acting in this test's app. */
  Caller app;

  @BeforeEach
  void enterANewApp() {
    node = node();
    app = new Caller(node.newApp());
  }

  /** What a test leaves pending would go on being retried beside the others. */
  @AfterEach
  void deleteTheApp() {
    if (app != null) {
      app.delete(app.appPath() + "?force=true").expect(204);
    }
  }

  NodeProcess node() {
    return NODES.computeIfAbsent(store, kind -> kind.node().start());
  }
}
