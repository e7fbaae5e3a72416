package dev.squirrelmq.protocol;

import dev.squirrelmq.testbed.NodeProcess;
import net.jqwik.api.Tag;

@Tag("servers")
@Tag("matrix")
class AnyInputOnAServerTest extends AnyInputTest {
  @Override
  NodeProcess node() {
    return onAServer();
  }
}
