package dev.squirrelmq.acceptance;

import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.DatabaseServer;
import dev.squirrelmq.testbed.NodeProcess;
import java.util.List;

/** Two nodes that were started together on one empty database, in far-apart time zones. */
record Cluster(Database database, NodeProcess east, NodeProcess west) implements AutoCloseable {
  static Cluster start(DatabaseServer server) {
    Database database = server.newDatabase();
    var cluster =
        new Cluster(
            database,
            launch(database, "Pacific/Kiritimati"),
            launch(database, "Pacific/Pago_Pago"));
    cluster.nodes().forEach(NodeProcess::awaitReady);
    return cluster;
  }

  List<NodeProcess> nodes() {
    return List.of(east, west);
  }

  /** Each in turn. */
  NodeProcess node(int turn) {
    return turn % 2 == 0 ? east : west;
  }

  @Override
  public void close() {
    nodes().forEach(NodeProcess::close);
  }

  private static NodeProcess launch(Database database, String zone) {
    return NodeProcess.builder().database(database).jvmOptions("-Duser.timezone=" + zone).launch();
  }
}
