package dev.squirrelmq.acceptance;

import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Receiver;

/**
 * For tests which show that a push is not sent. Nothing can be awaited for that, so they await a
 * push that became due later.
 */
final class Witness {
  private Witness() {}

  /** Returns once a message has been published, pushed and recorded, in an app of its own. */
  static void awaitALaterPush(NodeProcess node) {
    try (Receiver receiver = Receiver.start()) {
      Caller app = new Caller(node.newApp());
      Subscriber witness = app.subscribe("witness", receiver);
      witness.await(app.publish("a", "x"), "delivered");
      app.delete(app.appPath()).expect(204);
    }
  }
}
