package dev.squirrelmq.engine.admin;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Broker;
import dev.squirrelmq.engine.spi.connector.Pusher;
import org.jspecify.annotations.Nullable;

/**
 * The ways out that this node has, as far as setting things up needs them.
 *
 * @param mq the broker's name, or {@code embedded}
 */
public record Transports(Pusher pusher, @Nullable Broker broker, String mq) {
  Broker requireBroker(String what) {
    if (broker == null) {
      throw new SquirrelException.Invalid(
          400, "no-broker", what + " needs a broker, and squirrel.mq is embedded");
    }
    return broker;
  }

  /**
   * Only running nodes remember what is to be undone on the broker, so during an outage a restart
   * would leave it there for good.
   */
  void requireBrokerToUndo(String what) {
    if (broker != null && !broker.connected()) {
      throw new SquirrelException.Unavailable(
          "broker-away", what + " needs the broker, which is away: try again later", null);
    }
  }

  Subscription.@Nullable Rejections rejections(String app, TargetSettings target) {
    return broker != null && target instanceof TargetSettings.Amqp amqp && amqp.queue() != null
        ? broker.rejections(app, amqp.queue())
        : null;
  }

  /** Lets a caller use at once what it has set up on the broker. */
  void awaitArranged(String app) {
    if (broker != null) {
      broker.awaitArranged(app);
    }
  }
}
