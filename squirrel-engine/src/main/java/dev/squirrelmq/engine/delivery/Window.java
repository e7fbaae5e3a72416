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
 * The deliveries of one subscription that are in memory: those that wait for a slot, and those
 * under way until their outcome is committed. New ones come straight from the commit while the
 * store holds none that are older, and from reads otherwise. It is guarded by its lane.
 */
final class Window {
  private static final int LEAST_AHEAD = 8;
  private static final int MOST_AHEAD = 2048;

  /** Sending pauses at this many outcomes that are not stored, since a crash repeats them all. */
  private static final int MOST_UNSTORED = 4096;

  private final Budget.Share share;
  private final RecentCount replies = new RecentCount();
  private final Map<Long, Offer> waiting = new LinkedHashMap<>();
  private final Map<Long, Integer> turnsUnderWay = new HashMap<>();

  /** Under way, and due again already: it must be read once its outcome is in. */
  private final Set<Long> overtaken = new HashSet<>();

  private @Nullable Read read;
  private boolean behind;
  private int concurrency;
  private int oneSecondsWorth;
  private int inFlight;

  Window(Budget.Share share) {
    this.share = share;
  }

  void setLimits(int concurrency, @Nullable Double ratePerSecond) {
    this.oneSecondsWorth =
        ratePerSecond == null ? Integer.MAX_VALUE : (int) Math.ceil(ratePerSecond);
    this.concurrency = concurrency;
  }

  boolean hasSlot() {
    return inFlight < concurrency && underWay() - inFlight < MOST_UNSTORED;
  }

  /** Notes that the store may hold something due that is not here. */
  void fallBehind() {
    behind = true;
  }

  void offer(Offer offer) {
    if (behind
        || waiting.size() + (read == null ? 0 : read.arrivals.size()) >= capacity()
        || !share.take(offer.delivery())) {
      behind = true;
    } else if (read != null) {
      read.arrivals.add(offer);
    } else {
      accept(offer);
    }
  }

  /** Forgets a delivery whose row changes, and tells whether that was in time. */
  boolean withdraw(long messageId) {
    Offer withdrawn = waiting.remove(messageId);
    if (withdrawn != null) {
      share.giveBack(withdrawn.delivery());
    }
    if (read != null) {
      read.withdrawn.add(messageId);
    }
    return !turnsUnderWay.containsKey(messageId);
  }

  /** Forgets all that waits; the store still has it. */
  void clear() {
    waiting.values().forEach(offer -> share.giveBack(offer.delivery()));
    waiting.clear();
    behind = true;
    if (read != null) {
      read.outdated = true;
    }
  }

  @Nullable Offer next() {
    return waiting.isEmpty() ? null : waiting.values().iterator().next();
  }

  /** Marks a delivery as under way. Its memory stays taken until {@link #replied}. */
  void begin(Pending delivery) {
    inFlight++;
    waiting.remove(delivery.key().messageId());
    turnsUnderWay.put(delivery.key().messageId(), delivery.tries().turn());
  }

  void replied(Pending delivery) {
    inFlight--;
    replies.count();
    share.giveBack(delivery);
  }

  void end(long messageId) {
    turnsUnderWay.remove(messageId);
    behind |= overtaken.remove(messageId);
  }

  int underWay() {
    return turnsUnderWay.size();
  }

  Set<Long> idsUnderWay() {
    return Set.copyOf(turnsUnderWay.keySet());
  }

  boolean wantsRead() {
    return behind && read == null && waiting.size() <= capacity() / 4;
  }

  /**
   * What a read is to fetch. Until it ends, offers are kept aside, since older ones may turn up.
   */
  Fetch beginRead() {
    Map<Long, Integer> known = new HashMap<>(turnsUnderWay);
    waiting.forEach((id, offer) -> known.put(id, offer.delivery().tries().turn()));
    read = new Read();
    behind = false;
    return new Fetch(known, Math.max(1, capacity() - waiting.size()), share);
  }

  void endRead(Fetch.Result result) {
    Read ended = requireNonNull(read);
    read = null;
    for (Offer offer : result.offers()) {
      keepUnless(ended.rulesOut(offer), offer);
    }
    behind |= !result.complete();
    for (Offer offer : ended.arrivals) {
      keepUnless(behind || ended.rulesOut(offer), offer);
    }
  }

  /**
   * Enough for the free slots and for a moment's work at the present rate, so little if it is
   * stuck.
   */
  private int capacity() {
    int useful =
        Math.max(0, concurrency - inFlight) + Math.min(LEAST_AHEAD + replies.lately(), MOST_AHEAD);
    return Math.min(useful, oneSecondsWorth);
  }

  private void keepUnless(boolean unwanted, Offer offer) {
    if (unwanted) {
      share.giveBack(offer.delivery());
    } else {
      accept(offer);
    }
  }

  private void accept(Offer offer) {
    long messageId = offer.delivery().key().messageId();
    Integer turn = turnsUnderWay.get(messageId);
    if (turn != null && turn < offer.delivery().tries().turn()) {
      overtaken.add(messageId);
    }
    Offer spare = turn != null ? offer : waiting.put(messageId, offer);
    if (spare != null) {
      share.giveBack(spare.delivery());
    }
  }

  private static final class Read {
    final List<Offer> arrivals = new ArrayList<>();
    final Set<Long> withdrawn = new HashSet<>();
    boolean outdated;

    boolean rulesOut(Offer offer) {
      return outdated || withdrawn.contains(offer.delivery().key().messageId());
    }
  }
}
