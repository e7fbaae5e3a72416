package dev.squirrelmq.acceptance;

import dev.squirrelmq.testbed.DatabaseServer;
import dev.squirrelmq.testbed.NodeProcess;
import java.util.List;

/** The databases that a node can run on. */
enum StoreKind {
  SQLITE,
  SERVER;

  /** The chosen {@link DatabaseServer} takes part when the tests may start servers. */
  static List<StoreKind> available() {
    return Boolean.getBoolean("servers") ? List.of(values()) : List.of(SQLITE);
  }

  /** A node on an empty store of this kind. */
  NodeProcess.Builder node() {
    NodeProcess.Builder node = NodeProcess.builder();
    return this == SERVER ? node.database(DatabaseServer.chosen().newDatabase()) : node;
  }
}
