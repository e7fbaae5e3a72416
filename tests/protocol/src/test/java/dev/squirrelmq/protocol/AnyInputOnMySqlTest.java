package dev.squirrelmq.protocol;

import dev.squirrelmq.testbed.MySql;
import dev.squirrelmq.testbed.NodeProcess;
import net.jqwik.api.Tag;

/** Only on MySQL do columns have a length, and values travel inside the text of a statement. */
@Tag("servers")
@Tag("matrix")
class AnyInputOnMySqlTest extends AnyInputTest {
  private static final NodeProcess NODE =
      NodeProcess.builder().database(MySql.shared().newDatabase()).start();

  @Override
  NodeProcess node() {
    return NODE;
  }
}
