package dev.squirrelmq.test;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.MessageQuery;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Page;
import dev.squirrelmq.Trace;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.client.outbox.Parked;
import dev.squirrelmq.spring.listener.ListenerRegistry;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** The present test's messages, on the node and in the application's outbox. */
final class TestMessages {
  private final TestNode node;
  private final BeanFactory beans;
  private final Instant startedAt = Instant.now();
  private volatile long lastEarlierId;

  TestMessages(TestNode node, BeanFactory beans) {
    this.node = node;
    this.beans = beans;
  }

  /** Oldest first. */
  List<Trace> traces() {
    return Page.all(paging -> node.squirrel().messages().list(MessageQuery.ALL, paging)).stream()
        .filter(trace -> id(trace) > lastEarlierId)
        .sorted(Comparator.comparingLong(TestMessages::id))
        .toList();
  }

  Envelope envelope(Trace trace) {
    return Envelope.builder(trace.topic(), node.squirrel().messages().body(trace.id()))
        .idempotencyKey(trace.idempotencyKey())
        .deliverAt(trace.deliverAt().isAfter(trace.publishedAt()) ? trace.deliverAt() : null)
        .orderKey(trace.orderKey())
        .tenant(trace.tenant())
        .headers(trace.headers())
        .build();
  }

  boolean isAboutToBeRouted(Trace trace) {
    return trace.state() == MessageState.SCHEDULED && isDue(trace.deliverAt());
  }

  boolean isRelayed() {
    return outbox().map(outbox -> outbox.status().waiting() == 0).orElse(true);
  }

  /** Whether the application's listeners have nothing to do, and nothing is on its way to them. */
  boolean isAtRest() {
    ListenerRegistry listeners = beans.getBeanProvider(ListenerRegistry.class).getIfAvailable();
    List<String> own = listeners == null ? List.of() : listeners.subscriptions();
    List<Trace> traces = traces();
    boolean busy =
        traces.stream()
            .flatMap(trace -> trace.deliveries().stream())
            .filter(leg -> leg.state() == DeliveryState.PENDING && own.contains(leg.subscription()))
            .anyMatch(leg -> isDue(leg.nextAttemptAt()));
    // A message may pass from the outbox to the node between the two looks.
    return !busy
        && traces.stream().noneMatch(this::isAboutToBeRouted)
        && isRelayed()
        && traces.size() == traces().size();
  }

  List<Parked> parked() {
    return outbox().map(Outbox::parked).orElse(List.of());
  }

  /** A parked row holds back later ones. Rows from before the node's start are not the tests'. */
  void discardParked() {
    for (Parked row : parked()) {
      if (row.createdAt().isAfter(startedAt)) {
        outbox().orElseThrow().discard(row.id());
      }
    }
  }

  void forget() {
    traces().forEach(trace -> lastEarlierId = id(trace));
  }

  private boolean isDue(@Nullable Instant time) {
    return time == null || !time.isAfter(node.clock().instant());
  }

  private Optional<Outbox> outbox() {
    return Optional.ofNullable(beans.getBeanProvider(Outbox.class).getIfAvailable());
  }

  private static long id(Trace trace) {
    return Long.parseLong(trace.id());
  }
}
