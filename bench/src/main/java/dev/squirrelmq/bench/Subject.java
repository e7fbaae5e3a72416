package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Door;
import dev.squirrelmq.testbed.NodeProcess;
import java.util.Map;

/** A node under measurement. */
record Subject(NodeProcess node, Meter meter) {
  /** A new app, used through an owner's key as a service would use it. */
  Account app(String name) {
    node.admin().put("/v1/apps/" + name, "{}").ok();
    String token =
        node.admin()
            .app(name)
            .put("/v1/keys/bench", Map.of("role", "owner", "privateTargets", true))
            .ok()
            .path("token")
            .asText();
    return new Account(node.admin().token(token), new Door(node.port(), token));
  }

  Account app() {
    return app("default");
  }
}
