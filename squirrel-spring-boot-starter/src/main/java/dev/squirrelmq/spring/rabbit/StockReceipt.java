package dev.squirrelmq.spring.rabbit;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.listener.DoNotRetryException;
import dev.squirrelmq.client.listener.Failures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.ImmediateAcknowledgeAmqpException;

/** The receipt that came with a stock listener's message. Each call waits until Squirrel has it. */
final class StockReceipt {
  private static final Logger log = LoggerFactory.getLogger(StockReceipt.class);
  private static final List<Class<? extends Throwable>> HOPELESS =
      List.of(
          DoNotRetryException.class,
          org.springframework.amqp.support.converter.MessageConversionException.class,
          org.springframework.messaging.converter.MessageConversionException.class);

  private final Inlet inlet;
  private final String receipt;
  private volatile boolean skipped;

  StockReceipt(Inlet inlet, String receipt) {
    this.inlet = inlet;
    this.receipt = receipt;
  }

  /**
   * The receipt of any delivery, also if Squirrel awaits none; null for a message that Squirrel did
   * not send.
   */
  static @Nullable StockReceipt ofAny(AmqpHeaders headers, Squirrel squirrel) {
    String subscription = headers.subscription();
    String receipt = headers.anyReceipt();
    return subscription == null || receipt == null
        ? null
        : new StockReceipt(squirrel.inlet(subscription), receipt);
  }

  /**
   * Has Squirrel retry a message that is about to be rejected, and says whether it will. An outage
   * is thrown.
   */
  boolean giveBack(String error) {
    try {
      return Futures.await(inlet.nack(List.of(receipt), null, error)).isEmpty();
    } catch (SquirrelException e) {
      if (e.retryAfter() != null) {
        throw e;
      }
      log.error(
          "Squirrel will not take a rejected message back, so its queue decides: {}", e.detail());
      return false;
    }
  }

  /** Makes the ack say that the inbox has skipped the message. */
  void markSkipped() {
    skipped = true;
  }

  void ack() {
    await(skipped ? inlet.skip(List.of(receipt)) : inlet.ack(List.of(receipt)));
  }

  void nack(String error) {
    await(inlet.nack(List.of(receipt), null, error));
  }

  /** Settles by what the listener threw, which its container's adapter has wrapped. */
  void fail(Exception wrapper) {
    String error = Failures.describe(requireNonNullElse(wrapper.getCause(), wrapper));
    if (Failures.involves(wrapper, List.of(ImmediateAcknowledgeAmqpException.class))) {
      ack();
    } else if (Failures.involves(wrapper, HOPELESS)) {
      await(inlet.reject(List.of(receipt), error));
    } else {
      nack(error);
    }
  }

  /**
   * Throws during an outage, so that the broker keeps the message. A refusal is not thrown, because
   * a retry would be refused too.
   */
  private static void await(CompletableFuture<List<String>> call) {
    try {
      Futures.await(call);
    } catch (SquirrelException e) {
      if (e.retryAfter() != null) {
        throw e;
      }
      log.error("Squirrel refused a receipt, so its delivery stays pending: {}", e.detail());
    }
  }
}
