package dev.squirrelmq.engine.retention;

import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.tx.Ids;
import java.time.Duration;

/**
 * How far {@link Retention} has come in one app. Each message is checked when it becomes old
 * enough. Messages that must stay are checked again slowly, so an old backlog costs little and does
 * not delay the removal of other messages.
 */
final class RetentionCursor {
  private static final int STRAGGLERS_PER_ROUND = 5 * Retention.CHUNK;

  private final SweepInterval rounds = new SweepInterval();
  private long frontier;
  private boolean moreFresh;
  private long straggler;
  private int stragglersLeft;

  /** Begins a round if one is due. */
  void tick(long now, Duration retention) {
    if (rounds.begin(now, retention)) {
      moreFresh = true;
      stragglersLeft = STRAGGLERS_PER_ROUND;
    }
  }

  boolean unfinished() {
    return moreFresh || wantsStragglers();
  }

  boolean wantsStragglers() {
    return stragglersLeft > 0;
  }

  /** The messages that have become old enough since the last step. */
  IdRange fresh(long cutoff, int limit) {
    // After a change to a longer retention, messages become old enough a second time.
    frontier = Math.min(frontier, Ids.firstAt(cutoff));
    return new IdRange(frontier, Ids.firstAt(cutoff), limit, false);
  }

  void passFresh(Progress progress) {
    frontier = progress.lastId();
    moreFresh = progress.more();
  }

  /** The next messages that had to stay when they were last checked. */
  IdRange stragglers(int limit) {
    return new IdRange(straggler, frontier + 1, limit, false);
  }

  void passStragglers(Progress progress) {
    straggler = progress.more() ? progress.lastId() : 0;
    // The more messages are removed, the more are checked in this round.
    stragglersLeft =
        progress.more()
            ? Math.min(
                STRAGGLERS_PER_ROUND, stragglersLeft - progress.checked() + 10 * progress.removed())
            : 0;
  }

  /** What one step did in a range, and whether the range may hold more. */
  record Progress(long lastId, boolean more, int checked, int removed) {}
}
