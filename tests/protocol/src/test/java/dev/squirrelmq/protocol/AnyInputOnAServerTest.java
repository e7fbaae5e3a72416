package dev.squirrelmq.protocol;

import dev.squirrelmq.testbed.NodeProcess;
import net.jqwik.api.Tag;

@Tag("servers")
class AnyInputOnPostgresTest extends AnyInputTest {
  @Override
  NodeProcess node() {
    return onPostgres();
  }
}
