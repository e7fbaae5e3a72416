package dev.squirrelmq.spring.rabbit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.listener.Failures;
import dev.squirrelmq.spring.transaction.OnCommit;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.AmqpRejectAndDontRequeueException;
import org.springframework.amqp.ImmediateAcknowledgeAmqpException;
import org.springframework.amqp.ImmediateRequeueAmqpException;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.util.ErrorHandler;

/**
 * Gives a message back to Squirrel when its container is about to reject it, since the queue may
 * drop it. As the container's error handler it comes last, after the application's own retries,
 * recoverers and error handler.
 */
record RejectionHandler(
    @Nullable ErrorHandler own,
    boolean requeuesByDefault,
    boolean manual,
    boolean transacted,
    Squirrel squirrel)
    implements ErrorHandler {
  private static final Logger log = LoggerFactory.getLogger(RejectionHandler.class);
  private static final String FAILED_MESSAGES = "failedMessages";

  static void install(AbstractMessageListenerContainer container, Squirrel squirrel) {
    // Neither setting has a public getter.
    DirectFieldAccessor fields = new DirectFieldAccessor(container);
    container.setErrorHandler(
        new RejectionHandler(
            (ErrorHandler) fields.getPropertyValue("errorHandler"),
            (Boolean) requireNonNull(fields.getPropertyValue("defaultRequeueRejected")),
            container.getAcknowledgeMode().isManual(),
            container.isChannelTransacted(),
            squirrel));
  }

  @Override
  public void handleError(Throwable failure) {
    try {
      if (own != null) {
        own.handleError(failure);
      }
    } catch (RuntimeException verdict) {
      giveBackIfRejected(failure, verdict);
      throw verdict;
    }
    giveBackIfRejected(failure, failure);
  }

  private void giveBackIfRejected(Throwable failure, Throwable verdict) {
    Collection<?> messages = failedMessages(failure);
    if (messages.isEmpty() || !leadsToRejection(verdict)) {
      return;
    }
    String error = Failures.describe(requireNonNullElse(failure.getCause(), failure));
    boolean all = true;
    try {
      for (Object message : messages) {
        AmqpHeaders headers =
            new AmqpHeaders(((Message) message).getMessageProperties().getHeaders());
        StockReceipt receipt = StockReceipt.ofAny(headers, squirrel);
        all &= receipt != null && receipt.giveBack(error);
      }
    } catch (SquirrelException outage) {
      log.warn(
          "A failed message stays with the broker, since Squirrel is away: {}", outage.detail());
      throw new ImmediateRequeueAmqpException("Squirrel is away");
    }
    // An ack keeps it from a dead-letter exchange of the user's, which might retry it too. But a
    // transaction must roll back, and a manual container sends no ack.
    if (all && !manual && !transacted && !OnCommit.isInTransaction()) {
      throw new ImmediateAcknowledgeAmqpException("Squirrel retries the message");
    }
  }

  /** The rule by which Spring AMQP's containers decide. */
  private boolean leadsToRejection(Throwable verdict) {
    if (manual) {
      return verdict instanceof AmqpRejectAndDontRequeueException rejection
          && rejection.isRejectManual();
    }
    return !Failures.involves(verdict, List.of(ImmediateAcknowledgeAmqpException.class))
        && (Failures.involves(verdict, List.of(AmqpRejectAndDontRequeueException.class))
            || !(requeuesByDefault
                || Failures.involves(verdict, List.of(ImmediateRequeueAmqpException.class))));
  }

  /** By name, since the exception that has them is in another package in each Spring AMQP. */
  static Collection<?> failedMessages(Throwable failure) {
    BeanWrapper properties = new BeanWrapperImpl(failure);
    return properties.isReadableProperty(FAILED_MESSAGES)
            && properties.getPropertyValue(FAILED_MESSAGES) instanceof Collection<?> messages
        ? messages
        : List.of();
  }
}
