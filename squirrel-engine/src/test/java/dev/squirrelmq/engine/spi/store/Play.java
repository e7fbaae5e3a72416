package dev.squirrelmq.engine.spi.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Published;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Plays operations on an engine and on the model, and compares every answer and then the whole
 * state.
 */
final class Play {
  private static final List<String> TOPICS = List.of("a.x", "a.y", "b", "nobody");
  private static final Duration LEASE = Duration.ofSeconds(Model.LEASE);

  private final Rig rig;
  private final String app;
  private final Model model = new Model();
  private final List<Held> receipts = new ArrayList<>();

  Play(Rig rig) {
    this.rig = rig;
    this.app = rig.newApp();
    Duration wait = Duration.ofSeconds(Model.RETRY_WAIT);
    for (Model.Backlog backlog : model.backlogs) {
      squirrel()
          .subscriptions()
          .put(
              backlog.name,
              SubscriptionSettings.builder(
                      TargetSettings.pull(), backlog.topics.toArray(String[]::new))
                  .retry(new RetryPolicy(Model.MAX_ATTEMPTS, wait, 1.0, wait))
                  .maxBacklog((long) backlog.most)
                  .onDead(
                      backlog.blocks
                          ? SubscriptionSettings.OnDead.BLOCK
                          : SubscriptionSettings.OnDead.SKIP)
                  .build());
    }
  }

  void run(Operation operation, Random random) {
    Model.Backlog backlog = pick(model.backlogs, random);
    switch (operation) {
      case PUBLISH -> publish(random);
      case PULL -> pull(backlog);
      case ACK, NACK, REJECT, RELEASE, EXTEND -> settle(operation, random);
      case WAIT -> {
        // Whole minutes, so that jitter decides nothing.
        long seconds = 60L * (1 + random.nextInt(2));
        model.now += seconds;
        rig.move(Duration.ofSeconds(seconds));
      }
      case CANCEL, RESCHEDULE -> move(operation == Operation.CANCEL, random);
      case REDRIVE ->
          expect(
              subscriptions().redrive(backlog.name, Selection.everything()),
              backlog.in(DeliveryState.DEAD),
              owed -> backlog.open(owed.message, Long.MAX_VALUE));
      case RETRY_NOW ->
          expect(
              subscriptions().retryNow(backlog.name, Selection.everything()),
              backlog.in(DeliveryState.PENDING).stream().filter(owed -> owed.retryAt != 0).toList(),
              owed -> owed.retryAt = 0);
      case DISCARD -> discard(backlog, random);
      case REPLAY -> replay(backlog, random.nextBoolean());
      case PAUSE ->
          backlog.paused =
              (random.nextInt(3) == 0
                      ? subscriptions().pause(backlog.name)
                      : subscriptions().resume(backlog.name))
                  .paused();
      case RESTART -> rig.restart();
    }
    model.settle();
    Rig.eventually(this::compare);
  }

  void end() {
    squirrel().apps().delete(app, true, null);
  }

  private void publish(Random random) {
    String topic = pick(TOPICS, random);
    String orderKey = pick(Arrays.asList(null, "k", "k", "l"), random);
    // What falls due races with leases that end, and only on a bounded backlog does the winner
    // matter.
    long delay = topic.equals("b") ? 0 : pick(List.of(0, 0, 0, 60, 180), random);
    long ttl = pick(List.of(0, 0, 0, 150), random);
    Envelope envelope =
        Envelope.builder(topic, Body.text("m" + model.messages.size()))
            .idempotencyKey("m" + model.messages.size())
            .orderKey(orderKey)
            .delay(Duration.ofSeconds(delay))
            .ttl(ttl == 0 ? null : Duration.ofSeconds(ttl))
            .build();
    List<Published> answers = squirrel().publishAll(List.of(envelope, envelope));
    assertThat(answers).extracting(Published::duplicate).containsExactly(false, true);
    assertThat(answers.get(0).state())
        .isEqualTo(model.publish(answers.get(1).id(), topic, orderKey, delay, ttl).state);
  }

  private void pull(Model.Backlog backlog) {
    Map<String, Delivery> got =
        Futures.await(
                squirrel().inlet(backlog.name).pull(new Inlet.Request(1000, Duration.ZERO, LEASE)))
            .stream()
            .collect(Collectors.toMap(delivery -> delivery.message().id(), delivery -> delivery));
    List<Model.Owed> due = backlog.pull();
    assertThat(got.keySet())
        .containsExactlyInAnyOrderElementsOf(due.stream().map(owed -> owed.message.id).toList());
    for (Model.Owed owed : due) {
      Delivery delivery = got.get(owed.message.id);
      assertThat(delivery.attempt()).isEqualTo(owed.attempts + 1);
      assertThat(delivery.message().body().asText()).isEqualTo("m" + owed.message.number);
      receipts.add(new Held(delivery.receipt(), backlog, owed, owed.round, owed.lease));
    }
  }

  private void settle(Operation operation, Random random) {
    if (receipts.isEmpty()) {
      return;
    }
    Held held = pick(receipts.subList(Math.max(0, receipts.size() - 5), receipts.size()), random);
    Model.Owed owed = held.owed();
    Inlet inlet = squirrel().inlet(held.backlog().name);
    List<String> receipt = List.of(held.receipt());
    List<String> stale =
        Futures.await(
            switch (operation) {
              case ACK -> inlet.ack(receipt);
              case NACK -> inlet.nack(receipt, null, "no");
              case REJECT -> inlet.reject(receipt, "never");
              case RELEASE -> inlet.release(receipt);
              default -> inlet.extend(receipt, LEASE);
            });
    boolean counts =
        operation == Operation.ACK
            ? held.round() == owed.round && owed.state != DeliveryState.DISCARDED
            : owed.leaseEnd != 0 && held.lease() == owed.lease;
    assertThat(stale).isEqualTo(counts ? List.of() : receipt);
    if (counts && owed.state != DeliveryState.DELIVERED) {
      switch (operation) {
        case ACK -> {
          owed.traced++;
          held.backlog().end(owed, DeliveryState.DELIVERED, null);
        }
        case NACK, REJECT -> held.backlog().fail(owed, operation == Operation.REJECT);
        default -> owed.leaseEnd = operation == Operation.RELEASE ? 0 : model.now + Model.LEASE;
      }
    }
  }

  private void move(boolean cancel, Random random) {
    if (model.messages.isEmpty()) {
      return;
    }
    Model.Sent message = pick(model.messages, random);
    Supplier<Trace> call =
        () ->
            cancel
                ? squirrel().messages().cancel("key:m" + message.number)
                : squirrel().messages().reschedule(message.id, Duration.ofMinutes(2));
    if (cancel ? message.state == MessageState.ROUTED : message.state != MessageState.SCHEDULED) {
      assertThatThrownBy(call::get).isInstanceOf(SquirrelException.Conflict.class);
    } else {
      message.state = cancel ? MessageState.CANCELLED : message.state;
      message.dueAt = model.now + 120;
      assertThat(call.get().state()).isEqualTo(message.state);
    }
  }

  private void discard(Model.Backlog backlog, Random random) {
    DeliveryState state = random.nextBoolean() ? DeliveryState.DEAD : DeliveryState.PENDING;
    String topic = pick(TOPICS, random);
    expect(
        subscriptions().discard(backlog.name, state, Selection.where(null, null, topic)),
        backlog.in(state).stream().filter(owed -> owed.message.topic.equals(topic)).toList(),
        owed -> backlog.end(owed, DeliveryState.DISCARDED, null));
  }

  private void replay(Model.Backlog backlog, boolean again) {
    List<Model.Owed> done =
        backlog.deliveries.values().stream()
            .filter(
                owed ->
                    again
                        && (owed.state == DeliveryState.DELIVERED
                            || owed.state == DeliveryState.DISCARDED))
            .toList();
    assertThat(subscriptions().replay(backlog.name, Selection.everything().asDryRun(), again))
        .isEqualTo(done.size());
    expect(
        subscriptions().replay(backlog.name, Selection.everything(), again),
        done,
        owed -> backlog.open(owed.message, Long.MAX_VALUE));
  }

  private static void expect(long count, List<Model.Owed> affected, Consumer<Model.Owed> effect) {
    assertThat(count).isEqualTo(affected.size());
    affected.forEach(effect);
  }

  private void compare() {
    Set<String> expected = new TreeSet<>();
    model.messages.forEach(message -> expected.add(message.id + " " + message.state));
    for (Model.Backlog backlog : model.backlogs) {
      backlog
          .deliveries
          .values()
          .forEach(
              owed ->
                  expected.add(
                      line(owed.message.id, backlog.name, owed.state, owed.reason, owed.traced)));
      expected.add(
          line(
              backlog.name,
              backlog.in(DeliveryState.PENDING).size(),
              backlog.in(DeliveryState.DEAD).size()));
    }
    Set<String> actual = new TreeSet<>();
    for (Trace trace : Page.all(paging -> squirrel().messages().list(MessageQuery.ALL, paging))) {
      actual.add(trace.id() + " " + trace.state());
      trace
          .deliveries()
          .forEach(
              leg ->
                  actual.add(
                      line(
                          trace.id(),
                          leg.subscription(),
                          leg.state(),
                          leg.deadReason(),
                          leg.attempts().size())));
    }
    subscriptions()
        .list(Paging.FIRST)
        .items()
        .forEach(
            subscription ->
                actual.add(
                    line(
                        subscription.name(),
                        subscription.stats().pending(),
                        subscription.stats().dead())));
    assertThat(actual).containsExactlyElementsOf(expected);
  }

  private static String line(Object... facts) {
    return Arrays.toString(facts);
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Squirrel squirrel() {
    return rig.engine().admin(app);
  }

  private Subscriptions subscriptions() {
    return squirrel().subscriptions();
  }

  /** What can happen, and how often. */
  enum Operation {
    PUBLISH(40),
    PULL(40),
    ACK(16),
    NACK(14),
    REJECT(8),
    RELEASE(5),
    EXTEND(5),
    WAIT(14),
    CANCEL(4),
    RESCHEDULE(5),
    REDRIVE(8),
    RETRY_NOW(5),
    DISCARD(8),
    REPLAY(5),
    PAUSE(4),
    RESTART(1);

    final int weight;

    Operation(int weight) {
      this.weight = weight;
    }
  }

  private record Held(
      String receipt, Model.Backlog backlog, Model.Owed owed, int round, int lease) {}
}
