package dev.squirrelmq.engine.delivery;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.spi.store.WholeMessage;
import dev.squirrelmq.engine.tx.Offer;
import java.util.List;
import java.util.Map;

/**
 * One read of a subscription's due deliveries, with their bodies as far as memory allows.
 *
 * @param known the turn of each delivery that is in memory already
 */
record Fetch(Map<Long, Integer> known, int wanted, Budget.Share share) {
  Result run(Tables tables, long subscriptionId, long now) {
    int limit = known.size() + wanted;
    List<Pending> due = tables.pending().due(subscriptionId, now, limit);
    List<Pending> fresh =
        due.stream()
            .filter(
                delivery ->
                    delivery.expiresAt() > now
                        && delivery.tries().turn()
                            > known.getOrDefault(delivery.key().messageId(), -1))
            .toList();
    boolean sawAll = due.size() < limit;
    long nextDueAt = sawAll ? tables.pending().nextDue(subscriptionId, now) : Pending.NEVER;
    List<Offer> offers =
        withBodies(tables, fresh.subList(0, Math.min(wanted, fresh.size())), share);
    return new Result(offers, sawAll && offers.size() == fresh.size(), nextDueAt);
  }

  /** Loads the first deliveries that fit, and takes their memory from the share. */
  static List<Offer> withBodies(Tables tables, List<Pending> deliveries, Budget.Share share) {
    List<Pending> fitting = deliveries.stream().takeWhile(share::take).toList();
    try {
      Map<Long, WholeMessage> messages =
          tables
              .messages()
              .load(fitting.stream().map(delivery -> delivery.key().messageId()).toList());
      return fitting.stream()
          .map(
              delivery ->
                  new Offer(delivery, requireNonNull(messages.get(delivery.key().messageId()))))
          .toList();
    } catch (RuntimeException e) {
      fitting.forEach(share::giveBack);
      throw e;
    }
  }

  /**
   * What a read found.
   *
   * @param complete whether nothing due is left in the store
   */
  record Result(List<Offer> offers, boolean complete, long nextDueAt) {
    static final Result FAILED = new Result(List.of(), false, Pending.NEVER);
  }
}
