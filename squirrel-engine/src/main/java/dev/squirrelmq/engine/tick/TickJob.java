package dev.squirrelmq.engine.tick;

import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.rules.Draft;
import dev.squirrelmq.engine.rules.PublishJob;
import dev.squirrelmq.engine.spi.store.TickCursor;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.tx.WriteJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Publishes due ticks, and moves their schedules' cursors in the same transaction. Every node tries
 * each tick. The first to get the app's lock moves the cursor, and the others then do nothing.
 */
record TickJob(List<Plan> plans, long dueBy) implements WriteJob<TickJob.Result> {
  /** The job leaves the remaining ticks once its messages and deliveries come to this many. */
  private static final int MOST_ROWS = 500;

  @Override
  public long cost() {
    return ROW
        * Math.min(
            MOST_ROWS, plans.stream().mapToLong(plan -> 1 + 2L * plan.due().times().size()).sum());
  }

  @Override
  public Result run(AppTransaction tx) {
    long appId = tx.app().id();
    Set<TickCursor> stored =
        Set.copyOf(tx.flushAndQuery(tables -> tables.sources().cursors(appId, dueBy)));
    Progress progress = new Progress(tx);
    List<TickCursor> moved = new ArrayList<>();
    List<TickCursor> stillDue = new ArrayList<>();
    for (Plan plan : plans) {
      Source present = tx.app().sources().get(plan.cursor().source());
      if (stored.contains(plan.cursor())
          && present != null
          && present.settings().equals(plan.messages().schedule())) {
        TickCursor reached = progress.publish(plan);
        if (!reached.equals(plan.cursor())) {
          moved.add(reached);
        }
        if (reached.next() <= dueBy) {
          stillDue.add(reached);
        }
      }
    }
    tx.flushAndUpdate(tables -> moved.forEach(cursor -> tables.sources().setCursor(appId, cursor)));
    return new Result(stillDue, progress.refusal);
  }

  /** The due ticks of one schedule, which hold only if its cursor and settings are unchanged. */
  record Plan(TickCursor cursor, TickMessages messages, DueTicks due) {}

  /**
   * What is left to do.
   *
   * @param refusal set if the app is past a limit, and takes no more messages for now
   */
  record Result(List<TickCursor> stillDue, SquirrelException.@Nullable Throttled refusal) {}

  /** One run of the job. */
  private static final class Progress {
    private final AppTransaction tx;
    private long rows;
    private SquirrelException.@Nullable Throttled refusal;

    Progress(AppTransaction tx) {
      this.tx = tx;
    }

    /** Publishes as many ticks as it may, and returns the cursor after them. */
    TickCursor publish(Plan plan) {
      String source = plan.cursor().source();
      long last = plan.cursor().last();
      for (long tick : plan.due().times()) {
        if (!publish(plan.messages(), tick)) {
          return last == plan.cursor().last() ? plan.cursor() : new TickCursor(source, last, tick);
        }
        last = tick;
      }
      return new TickCursor(source, plan.due().last(), plan.due().next());
    }

    private boolean publish(TickMessages messages, long tick) {
      // Nothing may be published in an app while its fan-out is unfinished.
      if (refusal != null || rows >= MOST_ROWS || tx.fanOut() != null) {
        return false;
      }
      Draft draft = messages.at(tick);
      try {
        var job = new PublishJob(messages.caller(), List.of(draft), draft.weight(), null);
        rows += 1 + draft.weight() / ROW + job.run(tx).get(0).subscriptions();
        return true;
      } catch (SquirrelException.Throttled e) {
        refusal = e;
        return false;
      }
    }
  }
}
