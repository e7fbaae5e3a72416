package dev.squirrelmq.bench.load;

import com.rabbitmq.client.Channel;
import java.io.IOException;

/** Reads a quorum queue as fast as the official client can, acknowledging by the hundred. */
public final class AmqpConsumer {
  private static final int PREFETCH = 1000;
  private static final int ACK_EVERY = 100;

  private AmqpConsumer() {}

  /** Reads until the channel is closed. The queue must exist. */
  public static void start(Channel channel, String queue, Ledger ledger) throws IOException {
    channel.basicQos(PREFETCH);
    channel.basicConsume(
        queue,
        false,
        (consumer, delivery) -> {
          ledger.arrive(delivery.getBody());
          long tag = delivery.getEnvelope().getDeliveryTag();
          if (tag % ACK_EVERY == 0) {
            channel.basicAck(tag, true);
          }
        },
        consumer -> ledger.fail(new IOException("the broker cancelled the consumer")));
  }
}
