package dev.squirrelmq.springtests;

import static dev.squirrelmq.DeliveryState.DEAD;
import static dev.squirrelmq.DeliveryState.DELIVERED;
import static dev.squirrelmq.DeliveryState.HANDED_OFF;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import dev.squirrelmq.DeadReason;
import dev.squirrelmq.Published;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.client.listener.DoNotRetryException;
import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.rabbit.annotation.Exchange;
import org.springframework.amqp.rabbit.annotation.Queue;
import org.springframework.amqp.rabbit.annotation.QueueBinding;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.messaging.handler.annotation.Header;
import org.springframework.transaction.annotation.Transactional;

/** Spring AMQP's own listeners, on queues that the application declares. */
public interface StockListenerSuite extends Running {
  @Test
  default void anIdempotentRabbitListenerWritesOnceAndItsReceiptIsSentForIt() {
    bind("stock", TargetSettings.queue("stock", true));
    Published sent = squirrel().publish("stock", "stock", message -> message.tenant("acme"));

    assertThat(await(DELIVERED, sent).attempts().get(0).error())
        .startsWith("java.lang.IllegalStateException: not now");
    repeat("stock", sent);

    assertThat(calls().of("stock")).containsExactly("acme", "acme");
    assertThat(bean(Ledger.class).count("stock")).isOne();
  }

  @Test
  default void soDoesOneThatAcknowledgesByHand() {
    bind("by-hand", TargetSettings.queue("by-hand", true));
    Published sent = squirrel().publish("by-hand", "by-hand");

    assertThat(await(DELIVERED, sent).attempts().get(0).error()).contains("basicNack");
    repeat("by-hand", sent);

    assertThat(calls().of("by-hand")).hasSize(2);
    assertThat(bean(Ledger.class).count("by-hand")).isOne();
  }

  @Test
  default void aRabbitListenerWithoutTheInboxCanRejectItsMessage() {
    bind("picky", TargetSettings.queue("picky", true));

    assertThat(await(DEAD, squirrel().publish("picky", "bad")).deadReason())
        .isEqualTo(DeadReason.REJECTED);
    await(DELIVERED, squirrel().publish("picky", "good"));
  }

  @Test
  default void withoutReceiptsAFailureIsTheBrokersAndEachQueueBehindAnExchangeHasItsOwnMarks() {
    bind("fanned", new TargetSettings.Amqp(null, "fan", false));

    await(HANDED_OFF, squirrel().publish("fanned", "text"));

    assertThat(calls().await("fanned", 3)).contains("left", "right");
    Wait.until(() -> bean(Ledger.class).count("fanned"), count -> count == 2);
  }

  private void bind(String name, TargetSettings target) {
    RetryPolicy quickly = new RetryPolicy(null, Duration.ofMillis(10), null, null);
    squirrel()
        .subscriptions()
        .put(name, SubscriptionSettings.builder(target, name).retry(quickly).build());
  }

  /** The listeners that the suite needs. */
  class Methods {
    private final Calls calls;
    private final Ledger ledger;

    Methods(Calls calls, Ledger ledger) {
      this.calls = calls;
      this.ledger = ledger;
    }

    @Idempotent
    @Transactional
    @RabbitListener(queuesToDeclare = @Queue("stock"))
    public void stock(String note) {
      ledger.write(note);
      if (calls.add("stock", SquirrelContext.tenant().orElseThrow()) == 1) {
        throw new IllegalStateException("not now");
      }
    }

    @Idempotent
    @RabbitListener(queuesToDeclare = @Queue("by-hand"), ackMode = "MANUAL")
    public void byHand(String note, Channel channel, @Header(AmqpHeaders.DELIVERY_TAG) long tag)
        throws IOException {
      ledger.write(note);
      if (calls.add("by-hand", note) == 1) {
        channel.basicNack(tag, false, true);
      } else {
        channel.basicAck(tag, false);
      }
    }

    @RabbitListener(queuesToDeclare = @Queue("picky"))
    public void picky(String text) {
      if (text.equals("bad")) {
        throw new DoNotRetryException("never");
      }
    }

    @Idempotent
    @RabbitListener(
        bindings = {
          @QueueBinding(
              value = @Queue("left"),
              exchange = @Exchange(name = "fan", type = "fanout")),
          @QueueBinding(
              value = @Queue("right"),
              exchange = @Exchange(name = "fan", type = "fanout"))
        })
    public void fanned(@Header(AmqpHeaders.CONSUMER_QUEUE) String queue) {
      ledger.write("fanned");
      if (calls.add("fanned", queue) == 1) {
        throw new IllegalStateException("an expected failure");
      }
    }
  }
}
