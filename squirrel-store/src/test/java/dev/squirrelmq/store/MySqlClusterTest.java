package dev.squirrelmq.store;

class MySqlClusterTest extends ClusterContract {
  MySqlClusterTest() {
    super(Databases.mySqlDatabase());
  }

  @Override
  String endLeaseOf(long nodeId) {
    return "UPDATE squirrel_node SET expires_at = utc_timestamp() + INTERVAL IF(id = %d, -1, 1) HOUR"
        .formatted(nodeId);
  }
}
