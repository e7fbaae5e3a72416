package dev.squirrelmq.springtests;

import static dev.squirrelmq.DeliveryState.DEAD;
import static dev.squirrelmq.DeliveryState.DELIVERED;
import static dev.squirrelmq.DeliveryState.PENDING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Body;
import dev.squirrelmq.DeadReason;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.Published;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.listener.Acknowledgement;
import dev.squirrelmq.spring.SquirrelListener;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Import;

/** What a listener does, by whichever way its messages come. */
public interface ListenerSuite extends Running {
  @Test
  default void aSubscriptionHasTheTopicsAndTheRetryPolicyOfItsAnnotation() {
    SubscriptionSettings settings = squirrel().subscriptions().get("orders").settings();

    assertThat(settings.topics()).containsExactly("order.add", "order.*.refund");
    assertThat(settings.retry())
        .isEqualTo(new RetryPolicy(7, Duration.ofSeconds(2), 1.5, Duration.ofHours(1)));
  }

  @Test
  default void aPayloadGoesThroughTheApplicationsMapperAndComesWithItsMetadata() {
    Published sent =
        squirrel()
            .publish(
                "order.add",
                Order.SAMPLE,
                m -> m.tenant("租户").orderKey("k").header("Region", "north"));

    assertThat(calls().await("orders", 1)).containsExactly(Order.SAMPLE);
    Message message = calls().first("orders.message", Message.class);
    Trace trace = squirrel().messages().trace(sent.id());
    assertThat(message.body().asText()).contains("\"order_id\":9007199254740993");
    assertThat(message.id()).isEqualTo(sent.id());
    assertThat(message.topic()).isEqualTo("order.add");
    assertThat(message.tenant()).isEqualTo("租户");
    assertThat(message.orderKey()).isEqualTo("k");
    assertThat(message.header("region")).contains("north");
    assertThat(message.publishedBy()).isEqualTo(trace.publishedBy());
    assertThat(message.publishedAt()).isEqualTo(trace.publishedAt());
    await(DELIVERED, sent);
  }

  @Test
  default void aGenericPayloadKeepsItsTypeArgumentsAlsoWhenASubclassGivesThem() {
    squirrel().publish("list", List.of(Order.SAMPLE));

    assertThat(calls().await("list", 1)).containsExactly(List.of(Order.SAMPLE));
  }

  @Test
  default void aFailureIsRetriedAndShowsInTheTrace() {
    Trace.Leg leg = await(DELIVERED, squirrel().publish("flaky", "text"));

    assertThat(calls().of("flaky")).containsExactly(1, 2, 3);
    assertThat(leg.attempts()).hasSize(3);
    assertThat(leg.attempts().get(0).error()).startsWith("java.io.IOException: the disk is busy");
  }

  @Test
  default void aListedExceptionIsNotRetriedEvenAsACause() {
    Trace.Leg leg = await(DEAD, squirrel().publish("hopeless", Order.SAMPLE));

    assertThat(leg.deadReason()).isEqualTo(DeadReason.REJECTED);
    assertThat(leg.attempts())
        .singleElement()
        .extracting(Trace.Attempt::error)
        .asString()
        .contains("no such order");
  }

  @Test
  default void anUnreadablePayloadIsNotRetried() {
    Trace.Leg leg = await(DEAD, squirrel().publish("hopeless", Body.json("{\"order_id\": [")));

    assertThat(leg.deadReason()).isEqualTo(DeadReason.REJECTED);
    assertThat(leg.attempts())
        .singleElement()
        .extracting(Trace.Attempt::error)
        .asString()
        .contains("unreadable");
  }

  @Test
  default void aMethodThatTakesTheAcknowledgementSettlesWhenItLikes() {
    Published sent = squirrel().publish("manual", "text");
    calls().first("manual", Acknowledgement.class).nack(Duration.ZERO, "not yet");
    Acknowledgement second = (Acknowledgement) calls().await("manual", 2).get(1);
    await(PENDING, sent);

    second.ack();

    assertThat(await(DELIVERED, sent).attempts())
        .extracting(Trace.Attempt::error)
        .containsExactly("not yet", null);
  }

  @Test
  default void callsRunSideBySideUpToTheConcurrency() {
    List<Published> sent =
        IntStream.range(0, 6).mapToObj(n -> squirrel().publish("parallel", n)).toList();
    calls().await("parallel", 3);

    calls().open("parallel");

    sent.forEach(message -> await(DELIVERED, message));
    assertThat(calls().of("parallel")).hasSize(6).contains(3).doesNotContain(4, 5, 6);
  }

  @Test
  default void messagesWithOneOrderKeyComeInOrder() {
    List<Integer> numbers = IntStream.range(0, 10).boxed().toList();

    numbers.forEach(n -> squirrel().publish("ordered", n, message -> message.orderKey("one")));

    assertThat(calls().await("ordered", 10)).isEqualTo(numbers);
  }

  /** The listeners that the suite needs. */
  @Import(OrderLists.class)
  class Methods {
    private final Calls calls;
    private final AtomicInteger running = new AtomicInteger();

    Methods(Calls calls) {
      this.calls = calls;
    }

    @SquirrelListener(
        subscription = "orders",
        topics = {"order.add", "order.*.refund"},
        maxAttempts = "${orders.attempts:7}",
        initialDelay = "2s",
        multiplier = "1.5",
        maxDelay = "PT1H")
    void orders(Message message, Order order) {
      calls.add("orders.message", message);
      calls.add("orders", order);
    }

    @SquirrelListener(subscription = "flaky", topics = "flaky", initialDelay = "10ms")
    void flaky(Delivery delivery) throws IOException {
      if (calls.add("flaky", delivery.attempt()) < 3) {
        throw new IOException("the disk is busy");
      }
    }

    @SquirrelListener(
        subscription = "hopeless",
        topics = "hopeless",
        doNotRetry = IllegalArgumentException.class)
    void hopeless(Order order) {
      throw new IllegalStateException(
          new IllegalArgumentException("no such order " + order.orderId()));
    }

    @SquirrelListener(subscription = "manual", topics = "manual")
    void manual(Acknowledgement acknowledgement) {
      calls.add("manual", acknowledgement);
    }

    @SquirrelListener(
        subscription = "parallel",
        topics = "parallel",
        concurrency = "1-3",
        prefetch = "2")
    void parallel() throws InterruptedException {
      calls.add("parallel", running.incrementAndGet());
      calls.pass("parallel");
      running.decrementAndGet();
    }

    @SquirrelListener(subscription = "ordered", topics = "ordered", concurrency = "4")
    void ordered(int number) {
      calls.add("ordered", number);
    }
  }

  /** Leaves the payload's type to a subclass. */
  abstract class Lists<T> {
    private final Calls calls;

    Lists(Calls calls) {
      this.calls = calls;
    }

    @SquirrelListener(subscription = "list", topics = "list")
    void list(List<T> items) {
      calls.add("list", items);
    }
  }

  /** Gives it. */
  class OrderLists extends Lists<Order> {
    OrderLists(Calls calls) {
      super(calls);
    }
  }
}
