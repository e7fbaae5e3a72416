package dev.squirrelmq.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.testbed.Database;
import org.junit.jupiter.api.Test;

class PostgresClusterTest extends ClusterContract {
  PostgresClusterTest() {
    super(Databases.postgresDatabase());
  }

  @Override
  String endLeaseOf(long nodeId) {
    return """
        UPDATE node SET expires_at = clock_timestamp()
          + CASE id WHEN %d THEN interval '-1 s' ELSE interval '1 h' END"""
        .formatted(nodeId);
  }

  @Test
  void anApplicationsSchemaIsNeitherSharedNorHidden() {
    Database database = Databases.postgresDatabase();
    database.execute("CREATE TABLE message (own INT)");
    String hiding = database.url() + "?currentSchema=" + database.user();

    assertThatThrownBy(() -> Stores.server(database.url(), database.user(), database.password()))
        .hasMessageContaining("?currentSchema=");
    assertThatThrownBy(() -> Stores.server(hiding, database.user(), database.password()))
        .hasMessageContaining("has the name of the user");
  }

  @Test
  void aBadUrlIsRefusedWithoutRepeatingItsPassword() {
    assertThatThrownBy(
            () -> Stores.server("jdbc:postgresql://127.0.0.1:port/db?password=hunter2", null, null))
        .hasMessageContaining("must look like")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }
}
