package dev.squirrelmq.engine.concurrent;

import dev.squirrelmq.engine.spi.store.Pending;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Work that falls due again and again. One run is under way at a time, and names the next. */
public final class RecurringTask {
  private static final Duration RETRY_WAIT = Duration.ofMillis(500);

  private final Threads threads;
  private final Supplier<CompletableFuture<Long>> run;
  private final AlarmClock.Alarm alarm;
  private boolean running;
  private boolean again;

  public RecurringTask(AlarmClock alarms, Threads threads, Supplier<CompletableFuture<Long>> run) {
    this.threads = threads;
    this.run = run;
    this.alarm = alarms.alarm(this::ring);
  }

  public void noLaterThan(long time) {
    alarm.noLaterThan(time);
  }

  public void cancel() {
    alarm.cancel();
  }

  private void ring() {
    synchronized (this) {
      again = running;
      if (running) {
        return;
      }
      running = true;
    }
    Async.handle(
        run.get(),
        this::end,
        failure ->
            threads.later(RETRY_WAIT, () -> end(Async.isTransient(failure) ? 0 : Pending.NEVER)));
  }

  private synchronized void end(long next) {
    running = false;
    alarm.noLaterThan(again ? 0 : next);
  }
}
