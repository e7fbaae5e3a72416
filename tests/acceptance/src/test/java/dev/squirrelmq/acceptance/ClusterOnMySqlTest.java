package dev.squirrelmq.acceptance;

import dev.squirrelmq.testbed.DatabaseServer;
import dev.squirrelmq.testbed.MySql;
import org.junit.jupiter.api.Tag;

/** The cluster's promises rest on signals and locks, which differ most on MySQL. */
@Tag("matrix")
class ClusterOnMySqlTest extends ClusterTest {
  @Override
  DatabaseServer server() {
    return MySql.shared();
  }
}
