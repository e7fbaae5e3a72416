package dev.squirrelmq.protocol;

import dev.squirrelmq.testbed.NodeProcess;
import net.jqwik.api.Tag;

@Tag("servers")
class AnyInputOnAServerTest extends AnyInputTest {
  @Override
  NodeProcess node() {
    return onAServer();
  }
}
