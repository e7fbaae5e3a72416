package dev.squirrelmq.acceptance;

import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Postgres;
import java.util.List;

/** The databases that a node can run on. */
enum StoreKind {
  SQLITE,
  POSTGRES;

  /** PostgreSQL takes part when the tests may start servers. */
  static List<StoreKind> available() {
    return Boolean.getBoolean("servers") ? List.of(values()) : List.of(SQLITE);
  }

  /** A node on an empty store of this kind. */
  NodeProcess.Builder node() {
    NodeProcess.Builder node = NodeProcess.builder();
    return this == POSTGRES ? node.database(Postgres.shared().newDatabase()) : node;
  }
}
