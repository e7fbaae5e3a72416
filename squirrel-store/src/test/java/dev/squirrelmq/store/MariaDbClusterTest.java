package dev.squirrelmq.store;

import org.junit.jupiter.api.Tag;

@Tag("matrix")
class MariaDbClusterTest extends ClusterContract {
  MariaDbClusterTest() {
    super(Databases.mariaDbDatabase());
  }

  @Override
  String endLeaseOf(long nodeId) {
    return "UPDATE squirrel_node SET expires_at = utc_timestamp() + INTERVAL IF(id = %d, -1, 1) HOUR"
        .formatted(nodeId);
  }
}
