package dev.squirrelmq.engine.spi.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Published;
import dev.squirrelmq.Selection;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Searching by text and by delivery, on any store. */
public abstract class SearchContract extends RiggedContract {
  @Test
  void textIsFoundInEveryPartOfAMessageWhateverItsSize() {
    List<String> wanted =
        List.of(
            publish("t", "{\"name\": \"\\u00c9LODIE\"}", message -> {}),
            publish("t", "x".repeat(20_000) + "élodie", message -> {}),
            publish("t", "x", message -> message.header("who", "Élodie")),
            publish("t", "x", message -> message.header("who", "x".repeat(9000) + "Élodie")),
            publish("u", "x", message -> message.tenant("élodie-shop")),
            publish("u", "x", message -> message.orderKey("of-élodie")),
            publish("u", "x", message -> message.idempotencyKey("élodie1")));
    publish("t", "x".repeat(20_000) + "elodie", message -> {});
    rig.engine().admin(rig.newApp()).publish("t", "élodie");

    MessageQuery query = MessageQuery.ALL.containing("éLodie");
    assertThat(ids(query)).containsExactlyInAnyOrderElementsOf(wanted);
    assertThat(ids(query.withTopic("t"))).containsExactlyInAnyOrderElementsOf(wanted.subList(0, 4));
    assertThat(ids(query.withTenant("élodie-shop"))).containsExactly(wanted.get(4));
    assertThat(ids(MessageQuery.ALL.containing("%"))).isEmpty();
  }

  @Test
  void pagingGivesEveryMatchOnceAndSaysHowFarItHasLooked() {
    List<Published> all =
        publishMany(1200, n -> Envelope.builder("t", Body.text(n % 200 == 0 ? "pin" : "hay")));
    MessageQuery query = MessageQuery.ALL.containing("pin");

    Page<Trace> first = squirrel.messages().list(query, new Paging(4, null));
    Page<Trace> last = squirrel.messages().list(query, new Paging(4, first.next()));

    assertThat(Stream.concat(first.items().stream(), last.items().stream()).map(Trace::id))
        .isEqualTo(Stream.of(1000, 800, 600, 400, 200, 0).map(n -> all.get(n).id()).toList());
    assertThat(first.searchedTo())
        .isCloseTo(first.items().get(3).publishedAt(), within(1, ChronoUnit.SECONDS));
    assertThat(last.next()).isNull();
    assertThat(last.searchedTo()).isNull();
  }

  @Test
  void messagesAreFoundByTheStatesOfTheirDeliveries() {
    subscribe("all", "#");
    subscribe("gone", "g");
    String delivered = publish("t", "x", message -> message.tenant("a"));
    squirrel.inlet("all").ack(receipts("all")).join();
    String dead = publish("t", "x", message -> message.tenant("a"));
    String othersDead = publish("t", "y", message -> message.tenant("b"));
    squirrel.inlet("all").reject(receipts("all"), "no").join();
    String both = publish("g", "x", message -> {});
    squirrel.subscriptions().discard("gone", DeliveryState.PENDING, Selection.everything());

    MessageQuery withDead = MessageQuery.ALL.withDelivery(DeliveryState.DEAD);
    assertThat(ids(withDead)).containsExactly(othersDead, dead);
    assertThat(ids(withDead.withTenant("a"))).containsExactly(dead);
    assertThat(ids(withDead.containing("Y"))).containsExactly(othersDead);
    assertThat(ids(MessageQuery.ALL.withDelivery(DeliveryState.DELIVERED)))
        .containsExactly(delivered);
    assertThat(ids(MessageQuery.ALL.withDelivery(DeliveryState.PENDING))).containsExactly(both);
    assertThat(ids(MessageQuery.ALL.withDelivery(DeliveryState.DISCARDED))).containsExactly(both);
    assertThat(ids(MessageQuery.ALL.withDelivery(DeliveryState.HANDED_OFF))).isEmpty();
  }

  protected final String publish(String topic, String text, Consumer<Envelope.Builder> options) {
    Envelope.Builder message = Envelope.builder(topic, Body.text(text));
    options.accept(message);
    return squirrel.publishAll(List.of(message.build())).get(0).id();
  }

  protected final List<Published> publishMany(int count, IntFunction<Envelope.Builder> message) {
    List<Published> all = new ArrayList<>();
    while (all.size() < count) {
      all.addAll(
          squirrel.publishAll(
              IntStream.range(all.size(), Math.min(count, all.size() + Limits.BATCH))
                  .mapToObj(n -> message.apply(n).build())
                  .toList()));
    }
    return all;
  }

  protected final void subscribe(String name, String pattern) {
    squirrel
        .subscriptions()
        .put(name, SubscriptionSettings.builder(TargetSettings.pull(), pattern).build());
  }

  protected final List<Delivery> pull(String subscription) {
    return squirrel
        .inlet(subscription)
        .pull(new Inlet.Request(Limits.BATCH, Duration.ZERO, Duration.ofHours(1)))
        .join();
  }

  protected final List<String> receipts(String subscription) {
    return pull(subscription).stream().map(Delivery::receipt).toList();
  }

  /** Makes leased deliveries of the subscription "worker" dead. */
  protected final void reject(List<String> receipts, String error) {
    squirrel.inlet("worker").reject(receipts, error).join();
  }

  /** From the first page alone, which must be the last too. */
  protected final List<String> ids(MessageQuery query) {
    Page<Trace> page = squirrel.messages().list(query, Paging.FIRST);
    assertThat(page.next()).isNull();
    return page.items().stream().map(Trace::id).toList();
  }
}
