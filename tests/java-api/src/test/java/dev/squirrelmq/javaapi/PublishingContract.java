package dev.squirrelmq.javaapi;

import static dev.squirrelmq.javaapi.Fixture.HOUR;
import static dev.squirrelmq.javaapi.Fixture.MAX_BODY;
import static dev.squirrelmq.javaapi.Fixture.numbers;
import static dev.squirrelmq.javaapi.Fixture.published;
import static dev.squirrelmq.javaapi.Fixture.pulling;
import static dev.squirrelmq.javaapi.Fixture.take;
import static dev.squirrelmq.javaapi.Fixture.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Body;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Erasure;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Message;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Trace;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

abstract class PublishingContract {
  private static final String TRACEPARENT =
      "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

  private final Squirrel squirrel;
  private final Inlet inlet;

  PublishingContract(Squirrel squirrel) {
    this.squirrel = squirrel;
    squirrel.subscriptions().put("orders", pulling("order.#").build());
    inlet = squirrel.inlet("orders");
  }

  @Test
  void anObjectArrivesAsJsonWithItsOptions() {
    Published published =
        squirrel.publish(
            "order.新增",
            Order.SAMPLE,
            m ->
                m.tenant("a+b 100%")
                    .orderKey("客户/1")
                    .header("Region", " 北\n")
                    .traceparent(TRACEPARENT));

    Message message = take(inlet, 1).get(0);
    assertThat(published.state()).isEqualTo(MessageState.ROUTED);
    assertThat(published.subscriptions()).isOne();
    assertThat(message.id()).isEqualTo(published.id());
    assertThat(message.topic()).isEqualTo("order.新增");
    assertThat(message.tenant()).isEqualTo("a+b 100%");
    assertThat(message.orderKey()).isEqualTo("客户/1");
    assertThat(message.headers()).isEqualTo(Map.of("Region", " 北\n"));
    assertThat(message.traceparent()).startsWith(TRACEPARENT.substring(0, 36));
    assertThat(message.body().contentType()).isEqualTo(Body.JSON);
    assertThat(squirrel.codec().decode(message.body(), Order.class)).isEqualTo(Order.SAMPLE);
  }

  @Test
  void bytesInAreBytesOut() {
    List<Body> bodies =
        List.of(
            Body.json(" {\"price\": 1.10, \"n\": 1e400}\n"),
            Body.json("{not json"),
            Body.json("null"),
            Body.of(new byte[] {60}, "image/svg+xml"),
            Body.text("\uFEFFline\r\n\0😀"),
            Body.of(new byte[0], Body.BINARY),
            Body.of(new byte[] {(byte) 0xC3, 0x28, 0, -1}, "image/x-odd; v=\"1\""));
    for (Body body : bodies) {
      String id = squirrel.publish("order.add", body).id();
      assertThat(take(inlet, 1).get(0).body()).isEqualTo(body);
      assertThat(squirrel.messages().body(id)).isEqualTo(body);
    }
  }

  @Test
  void theLargestBodyPassesWithItsOptionsAndOneByteMoreIsRefused() {
    byte[] bytes = new byte[MAX_BODY];
    new Random(1).nextBytes(bytes);
    Consumer<Envelope.Builder> options =
        m -> m.idempotencyKey("a \"b\" \\").tenant("北 +").header("Region", "50%").delay(HOUR);

    Trace trace = squirrel.messages().trace(squirrel.publish("order.大", bytes, options).id());

    assertThat(trace)
        .extracting(
            Trace::topic, Trace::idempotencyKey, Trace::tenant, Trace::headers, Trace::state)
        .containsExactly(
            "order.大", "a \"b\" \\", "北 +", Map.of("Region", "50%"), MessageState.SCHEDULED);
    assertThat(Arrays.equals(squirrel.messages().body(trace.id()).bytes(), bytes)).isTrue();
    assertRefused(413, () -> squirrel.publish("order.add", new byte[MAX_BODY + 1]));
  }

  @Test
  void aRepeatedKeyStoresNothingAndAnotherBodyUnderItIsRefused() {
    Published first = squirrel.publish("order.add", "x", m -> m.idempotencyKey("k"));
    Published second = squirrel.publish("order.add", "x", m -> m.idempotencyKey("k"));

    assertThat(first.duplicate()).isFalse();
    assertThat(second.duplicate()).isTrue();
    assertThat(second.id()).isEqualTo(first.id());
    assertRefused(422, () -> squirrel.publish("order.add", "y", m -> m.idempotencyKey("k")));
    assertThat(published(squirrel)).hasSize(1);
  }

  @Test
  void aBatchIsAnsweredInOrderOrRefusedWhole() {
    Envelope routed = Envelope.builder("order.add", Body.text("x")).build();
    Envelope unrouted = Envelope.builder("nobody", Body.text("x")).build();

    assertRefused(
        422,
        () -> squirrel.publishAll(List.of(routed, unrouted.toBuilder().mandatory(true).build())));
    assertRefused(413, () -> squirrel.publishAll(Collections.nCopies(Limits.BATCH + 1, routed)));
    assertThat(squirrel.publishAll(List.of())).isEmpty();
    assertThat(published(squirrel)).isEmpty();
    assertThat(squirrel.publishAll(List.of(unrouted, routed)))
        .extracting(Published::state)
        .containsExactly(MessageState.UNROUTED, MessageState.ROUTED);
  }

  @Test
  void asynchronousPublishesKeepCallOrderPerKeyAndFailAlone() {
    List<CompletableFuture<Published>> good = new ArrayList<>();
    List<CompletableFuture<Published>> bad = new ArrayList<>();
    for (String number : numbers(40)) {
      for (String key : numbers(10)) {
        good.add(squirrel.publishAsync("order.add", number, m -> m.orderKey(key)));
      }
      if (number.endsWith("7")) {
        bad.add(squirrel.publishAsync("nobody", "x", m -> m.mandatory(true)));
      }
    }

    assertThat(good.stream().map(Futures::await).map(Published::id)).doesNotHaveDuplicates();
    bad.forEach(future -> assertRefused(422, () -> Futures.await(future)));
    assertThat(take(inlet, 400).stream().collect(Collectors.groupingBy(Message::orderKey)))
        .hasSize(10)
        .allSatisfy((key, messages) -> assertThat(texts(messages)).isEqualTo(numbers(40)));
  }

  @Test
  void anAsynchronousRefusalComesThroughTheFuture() {
    CompletableFuture<Published> future = squirrel.publishAsync("no spaces", "x");
    assertRefused(400, () -> Futures.await(future));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "a/b?c#d 100%+", "../..", "订单:1"})
  void aScheduledMessageIsMovedAndCancelledByItsKey(String key) {
    String id = squirrel.publish("order.add", "x", m -> m.delay(HOUR).idempotencyKey(key)).id();
    Instant later = Instant.now().plus(Duration.ofDays(2)).truncatedTo(ChronoUnit.SECONDS);

    assertThat(squirrel.messages().reschedule("key:" + key, later).deliverAt()).isEqualTo(later);
    assertThat(squirrel.messages().cancel("key:" + key))
        .extracting(Trace::id, Trace::state)
        .containsExactly(id, MessageState.CANCELLED);
    assertRefused(409, () -> squirrel.messages().reschedule(id, HOUR));
  }

  @Test
  void aMessageThatWasMovedToNowArrivesAndCannotBeCancelled() {
    String id = squirrel.publish("order.add", "x", m -> m.delay(HOUR)).id();
    squirrel.messages().reschedule(id, Duration.ZERO);

    assertThat(take(inlet, 1).get(0).id()).isEqualTo(id);
    assertRefused(409, () -> squirrel.messages().cancel(id));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "key:none", "", "..", "abc"})
  void anUnknownMessageIsNotFound(String id) {
    assertRefused(404, () -> squirrel.messages().trace(id));
  }

  @Test
  void theListIsFilteredAndPagedNewestFirst() {
    Instant start = Instant.now().minusSeconds(60);
    List<String> ids = new ArrayList<>();
    for (String number : numbers(3)) {
      ids.add(0, squirrel.publish("order.add", number, m -> m.tenant("a&b").orderKey("k")).id());
      squirrel.publish("order.add", number);
    }
    MessageQuery query =
        new MessageQuery("order.#", MessageState.ROUTED, "a&b", null, "k", start, start.plus(HOUR));

    Page<Trace> first = squirrel.messages().list(query, new Paging(2, null));
    Page<Trace> rest = squirrel.messages().list(query, new Paging(2, first.next()));

    assertThat(first.items()).extracting(Trace::id).isEqualTo(ids.subList(0, 2));
    assertThat(rest.items()).extracting(Trace::id).isEqualTo(ids.subList(2, 3));
    assertThat(rest.next()).isNull();
  }

  @Test
  void aMessageIsFoundByItsTextAndErased() {
    String id = squirrel.publish("order.add", "for 张三 & co").id();
    squirrel.publish("order.add", "for 李四 & co");
    MessageQuery query = MessageQuery.ALL.containing("张三 & CO");

    assertThat(squirrel.messages().list(query, Paging.FIRST).items())
        .extracting(Trace::id)
        .containsExactly(id);
    assertThat(
            squirrel
                .messages()
                .list(query.withDelivery(DeliveryState.HANDED_OFF), Paging.FIRST)
                .items())
        .isEmpty();
    assertThat(squirrel.messages().list(query.containing("co"), new Paging(1, null)).searchedTo())
        .isNotNull();
    assertThat(squirrel.messages().erase(Erasure.containing("张三"))).isOne();

    assertThat(squirrel.messages().trace(id).erased()).isTrue();
    assertRefused(410, () -> squirrel.messages().body(id));
    assertRefused(400, () -> squirrel.messages().erase(Erasure.of("no id")));
    assertRefused(400, () -> Erasure.containing(" "));
  }

  static void assertRefused(int status, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            SquirrelException.class, e -> assertThat(e.status()).as(e.detail()).isEqualTo(status));
  }
}
