package dev.squirrelmq.engine.delivery;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.tx.Offer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The deliveries of one subscription that are in memory. New deliveries come straight from their
 * commit while the store holds no older ones, and from reads otherwise. A read shows the past, so
 * the buffer drops from its result whatever has changed since it began.
 */
final class DeliveryBuffer {
  private static final long NONE_MISSING = Long.MAX_VALUE;

  private final DeliveryBudget.Share memory;

  /** The deliveries that wait for a slot, in the order that they go in. */
  private final Map<Long, Offer> waiting = new LinkedHashMap<>();

  /** The turn of each delivery that was sent and whose outcome is not stored yet. */
  private final Map<Long, Integer> underWay = new HashMap<>();

  /** Deliveries that are under way and due again already. They are read again when they finish. */
  private final Set<Long> dueAgain = new HashSet<>();

  /** Deliveries that an open transaction is removing. */
  private final Set<Long> held = new HashSet<>();

  /** Deliveries whose order key is still in flight. Reads skip them, to reach those behind. */
  private final Set<Long> skipped = new HashSet<>();

  private @Nullable OpenRead read;
  private long waitingWeight;

  /**
   * The lowest id that a due delivery in the store may have without being here. Reads start there,
   * since PostgreSQL walks through all removed rows for as long as any transaction stays open.
   */
  private long missingFrom = NONE_MISSING;

  DeliveryBuffer(DeliveryBudget.Share memory) {
    this.memory = memory;
  }

  void fallBehind() {
    missFrom(0);
  }

  /** Takes a delivery from its commit, or leaves it for a later read. */
  void offer(Offer offer, int capacity) {
    int size = waiting.size() + (read == null ? 0 : read.arrivals.size());
    // The end of the read would drop an offer for a delivery that was withdrawn during the read.
    boolean ruledOut = read != null && read.rulesOut(offer);
    if (isBehind() || ruledOut || size >= capacity || !memory.take(offer.delivery())) {
      missFrom(offer.delivery().key().messageId());
    } else if (read != null) {
      read.arrivals.add(offer);
    } else {
      add(offer);
    }
  }

  /** Forgets a delivery whose row has changed. */
  void withdraw(long messageId) {
    drop(countOut(waiting.remove(messageId)));
    held.remove(messageId);
    if (read != null) {
      read.withdrawn.add(messageId);
    }
  }

  /** Keeps a delivery out until {@link #endHolds}, unless it is under way already. */
  void holdBack(long messageId) {
    if (!isUnderWay(messageId)) {
      withdraw(messageId);
      held.add(messageId);
    }
  }

  /** A held delivery that no commit has withdrawn is still in the store. */
  void endHolds() {
    held.forEach(this::missFrom);
    held.clear();
  }

  /** Drops a delivery, and keeps it out of reads until {@link #endSkips}. */
  void skip(long messageId) {
    withdraw(messageId);
    skipped.add(messageId);
  }

  void endSkips() {
    skipped.clear();
    fallBehind();
  }

  /** Forgets all waiting deliveries. The store still has them. */
  void clear() {
    waiting.values().forEach(this::drop);
    waiting.clear();
    waitingWeight = 0;
    fallBehind();
    if (read != null) {
      read.outdated = true;
    }
  }

  @Nullable Offer peek() {
    return waiting.isEmpty() ? null : waiting.values().iterator().next();
  }

  /** Marks a delivery as under way. The caller gives its memory back when the reply comes. */
  void begin(Pending delivery) {
    countOut(waiting.remove(delivery.key().messageId()));
    underWay.put(delivery.key().messageId(), delivery.tries().turn());
  }

  /** Ends the time that a delivery is under way. */
  void finish(long messageId) {
    underWay.remove(messageId);
    if (dueAgain.remove(messageId)) {
      missFrom(messageId);
    }
  }

  int waiting() {
    return waiting.size();
  }

  long waitingWeight() {
    return waitingWeight;
  }

  int underWay() {
    return underWay.size();
  }

  boolean isUnderWay(long messageId) {
    return underWay.containsKey(messageId);
  }

  boolean isReading() {
    return read != null;
  }

  boolean isReadingProbe() {
    return read != null && read.probe;
  }

  boolean wantsRead(int lowMark) {
    return isBehind() && read == null && waiting.size() <= lowMark;
  }

  DeliveryQuery beginRead(int capacity) {
    Map<Long, Integer> known = new HashMap<>(underWay);
    waiting.forEach((id, offer) -> known.put(id, offer.delivery().tries().turn()));
    held.forEach(id -> known.put(id, Integer.MAX_VALUE));
    skipped.forEach(id -> known.put(id, Integer.MAX_VALUE));
    read = new OpenRead(false, missingFrom);
    missingFrom = NONE_MISSING;
    return new DeliveryQuery.Due(known, read.from, Math.max(1, capacity - waiting.size()));
  }

  void endRead(DeliveryQuery.Result result) {
    OpenRead ended = requireNonNull(read);
    read = null;
    result.offers().forEach(offer -> addUnless(ended.rulesOut(offer), offer));
    if (!result.complete()) {
      missFrom(Math.max(ended.from, result.lastReadyId()));
    }
    for (Offer arrival : ended.arrivals) {
      if (isBehind()) {
        missFrom(arrival.delivery().key().messageId());
        drop(arrival);
      } else {
        addUnless(ended.rulesOut(arrival), arrival);
      }
    }
  }

  DeliveryQuery beginProbeRead(CircuitBreaker.Cursor cursor) {
    Set<Long> excluded = new HashSet<>(underWay.keySet());
    excluded.addAll(held);
    excluded.addAll(skipped);
    read = new OpenRead(true, 0);
    fallBehind();
    return new DeliveryQuery.Probe(cursor, excluded);
  }

  /** Returns the delivery that was found, if it is unchanged. The caller takes over its memory. */
  @Nullable Offer endProbeRead(DeliveryQuery.Result result) {
    OpenRead ended = requireNonNull(read);
    read = null;
    Offer found = result.offers().isEmpty() ? null : result.offers().get(0);
    if (found != null && ended.rulesOut(found)) {
      drop(found);
      return null;
    }
    return found;
  }

  private boolean isBehind() {
    return missingFrom != NONE_MISSING;
  }

  private void missFrom(long messageId) {
    missingFrom = Math.min(missingFrom, messageId);
  }

  private void addUnless(boolean unwanted, Offer offer) {
    if (unwanted) {
      drop(offer);
    } else {
      add(offer);
    }
  }

  private void add(Offer offer) {
    long messageId = offer.delivery().key().messageId();
    Integer turn = underWay.get(messageId);
    if (turn == null) {
      waitingWeight += offer.delivery().weight();
      drop(countOut(waiting.put(messageId, offer)));
      return;
    }
    if (turn < offer.delivery().tries().turn()) {
      dueAgain.add(messageId);
    }
    drop(offer);
  }

  private @Nullable Offer countOut(@Nullable Offer left) {
    if (left != null) {
      waitingWeight -= left.delivery().weight();
    }
    return left;
  }

  private void drop(@Nullable Offer offer) {
    if (offer != null) {
      memory.giveBack(offer.delivery());
    }
  }

  /** What has happened since a read began. */
  private static final class OpenRead {
    final boolean probe;
    final long from;

    /** New deliveries wait here, because the read may find older ones. */
    final List<Offer> arrivals = new ArrayList<>();

    final Set<Long> withdrawn = new HashSet<>();
    boolean outdated;

    OpenRead(boolean probe, long from) {
      this.probe = probe;
      this.from = from;
    }

    boolean rulesOut(Offer offer) {
      return outdated || withdrawn.contains(offer.delivery().key().messageId());
    }
  }
}
