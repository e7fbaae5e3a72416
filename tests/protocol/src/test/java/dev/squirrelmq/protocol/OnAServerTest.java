package dev.squirrelmq.protocol;

import dev.squirrelmq.testbed.NodeProcess;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The tests that reach the store, again on a database server. */
@Tag("servers")
class OnAServerTest {
  @Nested
  class Conventions extends ConventionsTest {
    @Override
    NodeProcess node() {
      return onAServer();
    }
  }

  @Nested
  class Publishing extends PublishingTest {
    @Override
    NodeProcess node() {
      return onAServer();
    }
  }

  @Nested
  class CloudEvents extends CloudEventsTest {
    @Override
    NodeProcess node() {
      return onAServer();
    }
  }

  @Nested
  class Webhooks extends WebhookTest {
    @Override
    NodeProcess node() {
      return onAServer();
    }
  }

  @Nested
  class Limits extends LimitsTest {
    @Override
    NodeProcess node() {
      return onAServer();
    }
  }
}
