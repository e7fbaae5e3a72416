package dev.squirrelmq.springtests;

import static dev.squirrelmq.DeliveryState.DEAD;
import static dev.squirrelmq.DeliveryState.DELIVERED;
import static dev.squirrelmq.DeliveryState.HANDED_OFF;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import dev.squirrelmq.DeadReason;
import dev.squirrelmq.Published;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.listener.DoNotRetryException;
import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.core.MessageBuilder;
import org.springframework.amqp.rabbit.annotation.Exchange;
import org.springframework.amqp.rabbit.annotation.Queue;
import org.springframework.amqp.rabbit.annotation.QueueBinding;
import org.springframework.amqp.rabbit.annotation.RabbitHandler;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.config.SimpleRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.amqp.support.converter.MessageConversionException;
import org.springframework.amqp.support.converter.MessageConverter;
import org.springframework.context.annotation.Bean;
import org.springframework.messaging.handler.annotation.Header;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.ClassUtils;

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

  @Test
  default void aRejectedMessageIsRetriedThoughItsQueueHasNoDeadLetterExchange() {
    for (String queue :
        List.of("no-requeue", "rejected-by-hand", "unconvertible", "batches", "later")) {
      bind(queue, TargetSettings.queue(queue, false));
      Published sent = squirrel().publish(queue, "text");

      List<Trace.Attempt> attempts =
          Wait.until(
              () -> await(HANDED_OFF, sent).attempts(),
              all -> all.stream().anyMatch(attempt -> attempt.error() != null));

      assertThat(calls().await(queue, 2)).containsOnly("text");
      assertThat(attempts)
          .map(Trace.Attempt::error)
          .filteredOn(Objects::nonNull)
          .singleElement()
          .asString()
          .containsAnyOf("not now", "the listener called basic");
    }
  }

  @Test
  default void theInboxGoesBySquirrelsIdAndByMessageIdForAnOlderNodesMessages() {
    bind("ids", TargetSettings.queue("ids", true));
    RabbitTemplate producer = bean(RabbitTemplate.class);
    producer.send("squirrel", "ids", text("one").setMessageId("biz-4").build());
    producer.send("squirrel", "ids", text("two").setMessageId("biz-4").build());
    producer.send("squirrel", "ids", text("three").build());
    List<?> ids = calls().await("ids-seen", 3);

    for (Object id : List.of(ids.get(0), "older", "older", "last")) {
      producer.send(
          "",
          "ids",
          text(id.toString())
              .setMessageId(id.toString())
              .setHeader("squirrel-subscription", "ids")
              .build());
    }

    assertThat(calls().await("ids", 5))
        .containsExactlyInAnyOrder("one", "two", "three", "older", "last");
  }

  @Test
  default void aRabbitHandlerIsChosenByTheClassOfThePublishedObject() {
    bind("typed", TargetSettings.queue("typed", false));

    squirrel().publish("typed", new Refund(7));
    squirrel().publishAsync("typed", Map.of("n", 1)).join();

    assertThat(calls().await("typed", 2)).containsExactlyInAnyOrder("Refund[id=7]", "{n=1}");
  }

  private static MessageBuilder text(String body) {
    MessageBuilder message = MessageBuilder.withBody(body.getBytes(UTF_8));
    message.setContentType("text/plain");
    return message;
  }

  record Refund(int id) {}

  /** Listeners that need containers or a converter of their own. */
  class Containers {
    @Bean
    SimpleRabbitListenerContainerFactory noRequeue(ConnectionFactory connections) {
      var factory = new SimpleRabbitListenerContainerFactory();
      factory.setConnectionFactory(connections);
      factory.setDefaultRequeueRejected(false);
      return factory;
    }

    @Bean
    SimpleRabbitListenerContainerFactory batching(ConnectionFactory connections) {
      var factory = noRequeue(connections);
      factory.setBatchListener(true);
      factory.setConsumerBatchEnabled(true);
      factory.setReceiveTimeout(50L);
      return factory;
    }

    @Bean
    SimpleRabbitListenerContainerFactory json(ConnectionFactory connections)
        throws ReflectiveOperationException {
      // Each Spring AMQP has another converter for the Jackson that its Spring Boot brings.
      String name = "org.springframework.amqp.support.converter.JacksonJsonMessageConverter";
      Class<?> converter =
          Class.forName(
              ClassUtils.isPresent(name, null) ? name : name.replace("Jackson", "Jackson2"));
      var factory = noRequeue(connections);
      factory.setMessageConverter(
          (MessageConverter)
              converter
                  .getConstructor(String[].class)
                  .newInstance((Object) new String[] {Refund.class.getPackageName()}));
      return factory;
    }
  }

  @RabbitListener(queuesToDeclare = @Queue("typed"), containerFactory = "json")
  record Handlers(Calls calls) {
    @RabbitHandler
    void refund(Refund refund) {
      calls.add("typed", refund.toString());
    }

    @RabbitHandler
    void other(Map<?, ?> map) {
      calls.add("typed", map.toString());
    }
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

    @RabbitListener(queuesToDeclare = @Queue("no-requeue"), containerFactory = "noRequeue")
    public void noRequeue(String text) {
      if (calls.add("no-requeue", text) == 1) {
        throw new IllegalStateException("not now");
      }
    }

    @RabbitListener(queuesToDeclare = @Queue("batches"), containerFactory = "batching")
    public void batches(List<String> texts) {
      if (calls.add("batches", texts.get(0)) == 1) {
        throw new IllegalStateException("not now");
      }
    }

    @RabbitListener(
        queuesToDeclare = @Queue("later"),
        containerFactory = "noRequeue",
        ackMode = "MANUAL")
    public CompletableFuture<Void> later(String text) {
      return CompletableFuture.runAsync(
          () -> {
            if (calls.add("later", text) == 1) {
              throw new IllegalStateException("not now");
            }
          });
    }

    @RabbitListener(queuesToDeclare = @Queue("unconvertible"))
    public void unconvertible(String text) {
      if (calls.add("unconvertible", text) == 1) {
        throw new MessageConversionException("not now");
      }
    }

    @RabbitListener(queuesToDeclare = @Queue("rejected-by-hand"), ackMode = "MANUAL")
    public void rejectedByHand(
        String text, Channel channel, @Header(AmqpHeaders.DELIVERY_TAG) long tag)
        throws IOException {
      if (calls.add("rejected-by-hand", text) == 1) {
        channel.basicReject(tag, false);
      } else {
        channel.basicAck(tag, false);
      }
    }

    @Idempotent
    @RabbitListener(queuesToDeclare = @Queue("ids"))
    public void ids(
        String text, @Header(name = "squirrel-message-id", defaultValue = "") String id) {
      calls.add("ids", text);
      calls.add("ids-seen", id);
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
