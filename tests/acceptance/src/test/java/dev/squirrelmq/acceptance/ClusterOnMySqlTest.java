package dev.squirrelmq.acceptance;

import dev.squirrelmq.testbed.DatabaseServer;
import dev.squirrelmq.testbed.MySql;

/** The cluster's promises rest on signals and locks, which differ most on MySQL. */
class ClusterOnMySqlTest extends ClusterTest {
  @Override
  DatabaseServer server() {
    return MySql.shared();
  }
}
