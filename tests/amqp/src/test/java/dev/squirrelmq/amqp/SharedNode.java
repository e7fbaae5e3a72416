package dev.squirrelmq.amqp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Receiver;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

/** One broker and one node for the tests that break neither. Names keep the tests apart. */
@Tag("servers")
abstract class SharedNode {
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static NodeProcess node;

  final String name = "test" + NAMES.incrementAndGet();
  final Api admin = node().admin();
  final Calls squirrel = new Calls(admin);
  final Peer peer = new Peer(RabbitMq.shared().url());
  final Receiver receiver = Receiver.start();

  static synchronized NodeProcess node() {
    if (node == null) {
      node = NodeProcess.builder().rabbitMq(RabbitMq.shared()).start();
    }
    return node;
  }

  @AfterEach
  final void disconnect() {
    peer.close();
    receiver.close();
  }

  /** Makes an app, and so a virtual host, with this test's name. */
  final Api newApp() {
    admin.put("/v1/apps/" + name, "{}").expect(201);
    return admin.app(name);
  }

  final Peer peerInNewApp() {
    return new Peer(RabbitMq.shared().url() + "/squirrel." + name);
  }

  final JsonNode describeQueue(String queue) {
    return RabbitMq.shared().management().get("/api/queues/%2F/" + queue).ok();
  }
}
