package dev.squirrelmq.spring.rabbit;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A message that the broker has handed over, and holds until it is settled on its channel.
 *
 * @param hasReceipt false if Squirrel awaits none, and the delivery's is made up
 */
record UnackedMessage(Delivery delivery, boolean hasReceipt, Channel channel, long tag) {
  private static final Logger log = LoggerFactory.getLogger(UnackedMessage.class);

  static UnackedMessage of(com.rabbitmq.client.Delivery arrived, Channel channel) {
    AMQP.BasicProperties properties = arrived.getProperties();
    AmqpHeaders headers = new AmqpHeaders(requireNonNullElse(properties.getHeaders(), Map.of()));
    Message message =
        headers.message(
            Objects.requireNonNullElseGet(
                headers.messageId(properties.getMessageId()), UnackedMessage::madeUp),
            arrived.getEnvelope().getRoutingKey(),
            Body.of(
                arrived.getBody(), requireNonNullElse(properties.getContentType(), Body.BINARY)));
    String receipt = headers.receipt();
    return new UnackedMessage(
        new Delivery(receipt != null ? receipt : madeUp(), headers.attempt(), message),
        receipt != null,
        channel,
        arrived.getEnvelope().getDeliveryTag());
  }

  void settle(Disposition disposition) {
    try {
      if (disposition == Disposition.DONE) {
        channel.basicAck(tag, false);
      } else {
        channel.basicNack(tag, false, disposition == Disposition.REQUEUED);
      }
    } catch (IOException | ShutdownSignalException e) {
      log.debug(
          "The channel is gone, so the broker has taken message {} back", delivery.message().id());
    }
  }

  private static String madeUp() {
    return UUID.randomUUID().toString();
  }

  enum Disposition {
    DONE,
    REQUEUED,
    /** Through the queue's dead-letter exchange, which Squirrel counts as a failed attempt. */
    RETURNED
  }
}
