package dev.squirrelmq.spring.rabbit;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.Channel;
import dev.squirrelmq.Body;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.context.ContextPropagation;
import dev.squirrelmq.spring.context.MessageContext;
import dev.squirrelmq.spring.context.Work;
import dev.squirrelmq.spring.idempotent.IncomingMessage;
import dev.squirrelmq.spring.transaction.OnCommit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.AmqpRejectAndDontRequeueException;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;

/** One message on its way through a {@code @RabbitListener}. */
final class StockDelivery implements IncomingMessage {
  private static final Logger log = LoggerFactory.getLogger(StockDelivery.class);

  /** The name prefix of an exchange that Squirrel uses to reach one queue. */
  private static final String EXCHANGE_OF_A_QUEUE = "squirrel.to.";

  private final MessageProperties properties;
  private final AmqpHeaders headers;
  private final @Nullable StockReceipt receipt;

  /** Null unless the listener acknowledges by hand. */
  private final @Nullable ManualChannel manual;

  private final Channel channel;

  StockDelivery(Message message, Channel channel, boolean manual, Squirrel squirrel) {
    this.properties = message.getMessageProperties();
    this.headers = new AmqpHeaders(properties.getHeaders());
    String subscription = headers.subscription();
    String given = headers.receipt();
    this.receipt =
        subscription == null || given == null
            ? null
            : new StockReceipt(squirrel.inlet(subscription), given);
    this.channel = channel;
    this.manual =
        manual
            ? new ManualChannel(
                channel,
                properties.getDeliveryTag(),
                receipt,
                StockReceipt.ofAny(headers, squirrel))
            : null;
  }

  /**
   * A failure of a message with a receipt goes to Squirrel, and not to the container: that would
   * requeue it at once and for ever, where Squirrel retries by policy.
   */
  void handle(ContextPropagation propagation, Call listener) throws Exception {
    Work work = () -> listener.on(manual == null ? channel : manual.proxy());
    try {
      if (headers.subscription() == null) {
        work.run();
      } else {
        propagation.handle(origin(), work);
      }
    } catch (Exception failure) {
      if (receipt == null) {
        throw failure;
      }
      receipt.fail(failure);
      if (manual != null) {
        manual.forget();
      }
      if (OnCommit.isInTransaction()) {
        throw new AmqpRejectAndDontRequeueException(
            "rolls back the container's transaction", failure);
      }
      log.warn(
          "Attempt {} at message {} of {} failed",
          headers.attempt(),
          messageId(),
          consumer(),
          failure);
      return;
    }
    if (receipt != null && manual == null) {
      OnCommit.run(receipt::ack);
    }
  }

  /** Behind an exchange one subscription may fill several queues, each with its own listener. */
  @Override
  public String consumer() {
    String subscription = headers.subscription();
    String exchange = requireNonNullElse(properties.getReceivedExchange(), "");
    return subscription != null && (exchange.isEmpty() || exchange.startsWith(EXCHANGE_OF_A_QUEUE))
        ? subscription
        : "queue:" + properties.getConsumerQueue();
  }

  @Override
  public @Nullable String messageId() {
    return headers.messageId(properties.getMessageId());
  }

  @Override
  public void begin() {
    if (manual != null) {
      manual.watch();
    }
  }

  @Override
  public boolean hasFailed(@Nullable Object result, Idempotent annotation) {
    return manual != null && manual.wasRefused();
  }

  @Override
  public void answerRepeat(Idempotent annotation) {
    if (receipt != null) {
      receipt.markSkipped();
    }
    if (manual != null) {
      manual.acknowledge(false);
    }
  }

  private MessageContext origin() {
    String id = requireNonNullElse(messageId(), "");
    return MessageContext.of(consumer(), headers.message(id, "", Body.text("")));
  }

  interface Call {
    void on(Channel channel) throws Exception;
  }
}
