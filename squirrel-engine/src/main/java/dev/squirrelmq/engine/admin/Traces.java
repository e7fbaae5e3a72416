package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.DeadReason;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Trace;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.DeliveryKey;
import dev.squirrelmq.engine.spi.store.Finished;
import dev.squirrelmq.engine.spi.store.Keyed;
import dev.squirrelmq.engine.spi.store.OrderKey;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.StoredMessage;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.spi.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts traces together, with only the deliveries that the caller may see. */
final class Traces {
  private final Tables tables;
  private final Access access;
  private final Map<Long, List<Pending>> pending;
  private final Map<Long, List<Finished>> finished;
  private final Map<Long, String> deletedNames;
  private final Map<OrderKey.Name, Long> holders;

  /** Reads the deliveries of the given messages. */
  Traces(Tables tables, Access access, List<Long> messageIds) {
    this.tables = tables;
    this.access = access;
    this.pending = visible(tables.pending().ofMessages(messageIds));
    this.finished = visible(tables.finished().ofMessages(messageIds));
    this.holders = readHolders();
    this.deletedNames =
        tables
            .subscriptions()
            .names(
                messageIds.stream()
                    .flatMap(id -> routedTo(id).stream())
                    .filter(id -> access.app().subscription(id) == null)
                    .distinct()
                    .toList());
  }

  boolean shows(StoredMessage message) {
    return access.sees(message, routedTo(message.id()));
  }

  /** Whether the message's trace has a delivery in this state. */
  boolean has(StoredMessage message, DeliveryState state) {
    return pending.getOrDefault(message.id(), List.of()).stream()
            .anyMatch(delivery -> shownState(delivery.key(), DeliveryState.PENDING) == state)
        || finished.getOrDefault(message.id(), List.of()).stream()
            .anyMatch(delivery -> shownState(delivery.key(), delivery.state()) == state);
  }

  Trace trace(StoredMessage message) {
    List<Pending> open = pending.getOrDefault(message.id(), List.of());
    List<Finished> closed = finished.getOrDefault(message.id(), List.of());
    List<DeliveryKey> eventful =
        Stream.concat(
                open.stream().filter(delivery -> delivery.tries().turn() > 0).map(Pending::key),
                closed.stream()
                    .filter(delivery -> delivery.tries().turn() > 0 || delivery.success() == null)
                    .map(Finished::key))
            .toList();
    Histories histories = new Histories(tables.finished(), eventful);
    List<Trace.Leg> legs = new ArrayList<>();
    open.forEach(
        delivery ->
            legs.add(
                leg(
                    delivery.key(),
                    DeliveryState.PENDING,
                    null,
                    null,
                    Deliveries.nextAttemptAt(delivery),
                    histories.of(delivery.key(), null),
                    blockedBy(delivery))));
    closed.forEach(
        delivery ->
            legs.add(
                leg(
                    delivery.key(),
                    delivery.state(),
                    delivery.deadReason(),
                    delivery.discardReason(),
                    null,
                    histories.of(delivery.key(), delivery.success()),
                    null)));
    legs.sort(Comparator.comparing(Trace.Leg::subscription));
    return new Trace(
        Long.toString(message.id()),
        message.topic(),
        message.state(),
        Instant.ofEpochMilli(message.publishedAt()),
        message.publisher(),
        Instant.ofEpochMilli(message.deliverAt()),
        message.contentType(),
        message.size(),
        message.tenant(),
        message.orderKey(),
        message.idempotencyKey(),
        access.seesBodies() ? Access.shownHeaders(message, access.isClient()) : Map.of(),
        legs,
        message.erased(),
        message.ttl() == null ? null : Duration.ofMillis(message.ttl()),
        message.state() == MessageState.CANCELLED
            ? tables.messages().cancelledBy(message.id())
            : null);
  }

  /** A key's filter may hide the message that holds an order key, so such a key is told of none. */
  private Map<OrderKey.Name, Long> readHolders() {
    List<OrderKey.Name> awaited =
        pending.values().stream()
            .flatMap(List::stream)
            .filter(delivery -> delivery.stage() == Pending.Stage.BLOCKED)
            .map(Traces::orderKeyOf)
            .distinct()
            .toList();
    return awaited.isEmpty() || access.hasFilter()
        ? Map.of()
        : tables.orderKeys().find(awaited).stream()
            .collect(Collectors.toMap(OrderKey::key, OrderKey::holderId));
  }

  private @Nullable String blockedBy(Pending delivery) {
    Long holder =
        delivery.stage() == Pending.Stage.BLOCKED ? holders.get(orderKeyOf(delivery)) : null;
    return holder == null ? null : holder.toString();
  }

  private static OrderKey.Name orderKeyOf(Pending delivery) {
    return new OrderKey.Name(delivery.key().subscriptionId(), requireNonNull(delivery.orderKey()));
  }

  private Trace.Leg leg(
      DeliveryKey key,
      DeliveryState state,
      @Nullable DeadReason reason,
      @Nullable String discardReason,
      @Nullable Instant nextAttemptAt,
      List<Trace.Attempt> stored,
      @Nullable String blockedBy) {
    SubscriptionRow subscription = access.app().subscription(key.subscriptionId());
    List<Trace.Attempt> attempts = new Redaction(access, subscription).attempts(stored);
    if (subscription != null) {
      return new Trace.Leg(
          subscription.name(), state, reason, discardReason, nextAttemptAt, attempts, blockedBy);
    }
    return new Trace.Leg(
        deletedNames.getOrDefault(key.subscriptionId(), ""),
        shownState(key, state),
        null,
        discardReason,
        null,
        attempts,
        null);
  }

  /** A deleted subscription's backlog is discarded in the background. */
  private DeliveryState shownState(DeliveryKey key, DeliveryState stored) {
    boolean open = stored == DeliveryState.PENDING || stored == DeliveryState.DEAD;
    return open && access.app().subscription(key.subscriptionId()) == null
        ? DeliveryState.DISCARDED
        : stored;
  }

  private List<Long> routedTo(long messageId) {
    return Stream.<Keyed<DeliveryKey>>concat(
            pending.getOrDefault(messageId, List.of()).stream(),
            finished.getOrDefault(messageId, List.of()).stream())
        .map(delivery -> delivery.key().subscriptionId())
        .toList();
  }

  private <R extends Keyed<DeliveryKey>> Map<Long, List<R>> visible(List<R> deliveries) {
    return deliveries.stream()
        .filter(delivery -> access.seesDeliveriesOf(delivery.key().subscriptionId()))
        .collect(Collectors.groupingBy(delivery -> delivery.key().messageId()));
  }
}
