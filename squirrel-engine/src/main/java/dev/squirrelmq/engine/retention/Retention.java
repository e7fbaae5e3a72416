package dev.squirrelmq.engine.retention;

import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Limits;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.spi.store.MessageTable;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.Ids;
import dev.squirrelmq.engine.tx.WriteJob;
import dev.squirrelmq.engine.tx.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Removes an app's messages when the retention time has passed since their last delivery finished.
 * Each message is checked when it becomes old enough. Messages that must stay are checked again
 * slowly, so an old backlog costs little and does not delay the removal of other messages.
 */
final class Retention {
  private static final int CHUNK = 1000;
  private static final int STRAGGLERS_PER_ROUND = 5 * CHUNK;

  private final Store store;
  private final Writer writer;
  private final long appId;
  private final Duration nodeRetention;
  private final SweepInterval rounds = new SweepInterval();
  private boolean unfinished;
  private long frontier;
  private long straggler;
  private int stragglersLeft;

  Retention(Store store, Writer writer, long appId, Duration nodeRetention) {
    this.store = store;
    this.writer = writer;
    this.appId = appId;
    this.nodeRetention = nodeRetention;
  }

  /** Does one short step, and returns whether this round has more to do. */
  boolean step(AppView app, long now) {
    Duration retention = app.retention(nodeRetention);
    if (rounds.begin(now, retention)) {
      stragglersLeft = STRAGGLERS_PER_ROUND;
      unfinished = true;
    }
    unfinished = unfinished && sweep(now - retention.toMillis());
    return unfinished;
  }

  private boolean sweep(long cutoff) {
    // After a change to a longer retention, messages become old enough a second time.
    frontier = Math.min(frontier, Ids.firstAt(cutoff));
    Step fresh = remove(frontier, Ids.firstAt(cutoff), cutoff);
    frontier = fresh.lastId();
    if (stragglersLeft > 0) {
      Step old = remove(straggler, frontier + 1, cutoff);
      straggler = old.more() ? old.lastId() : 0;
      // The more messages are removed, the more are checked in this round.
      stragglersLeft =
          old.more()
              ? Math.min(STRAGGLERS_PER_ROUND, stragglersLeft - CHUNK + 10 * old.removed())
              : 0;
    }
    return fresh.more() || stragglersLeft > 0;
  }

  private Step remove(long after, long before, long cutoff) {
    List<Long> ids =
        store.read(
            tables ->
                tables
                    .messages()
                    .ids(appId, MessageTable.Lookup.ALL, new IdRange(after, before, CHUNK, false)));
    if (ids.isEmpty()) {
      return new Step(after, false, 0);
    }
    Map<Long, Integer> sizes =
        store.read(tables -> new TreeMap<>(tables.cleanup().atRest(ids, cutoff)));
    List<Long> chosen = withinOneStep(sizes);
    if (!chosen.isEmpty()) {
      Futures.await(
          writer.submitBackground(appId, WriteJob.onRows(chosen.size(), tx -> remove(tx, chosen))));
    }
    boolean cut = chosen.size() < sizes.size();
    List<Long> seen = cut ? chosen : ids;
    return new Step(
        seen.get(seen.size() - 1), cut || ids.size() == CHUNK, cut ? CHUNK : chosen.size());
  }

  private boolean remove(AppTransaction tx, List<Long> ids) {
    long cutoff = tx.now() - tx.app().retention(nodeRetention).toMillis();
    tx.flushAndUpdate(
        tables -> {
          // Checked again under the lock, because a replay or a new retention may have come first.
          List<Long> stillAtRest =
              tables.cleanup().atRest(ids, cutoff).keySet().stream().sorted().toList();
          tables
              .cleanup()
              .removeMessages(stillAtRest)
              .forEach(
                  (subscriptionId, dead) ->
                      tx.changes(subscriptionId).count(DeliveryState.DEAD, -dead));
        });
    return true;
  }

  /** The first messages whose bodies can be removed without holding up the writer for long. */
  static List<Long> withinOneStep(Map<Long, Integer> sizes) {
    List<Long> chosen = new ArrayList<>();
    long bytes = 0;
    for (Map.Entry<Long, Integer> message : sizes.entrySet()) {
      if (bytes >= Limits.BATCH_BYTES) {
        break;
      }
      chosen.add(message.getKey());
      bytes += message.getValue();
    }
    return chosen;
  }

  private record Step(long lastId, boolean more, int removed) {}
}
