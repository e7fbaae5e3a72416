package dev.squirrelmq.engine.time;

import dev.squirrelmq.engine.store.Pending;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Work that falls due again and again. One run is under way at a time, and names the next. */
public final class Errand {
  private static final Duration RETRY_WAIT = Duration.ofMillis(500);

  private final Threads threads;
  private final Supplier<CompletableFuture<Long>> run;
  private final Timeline.Alarm alarm;
  private boolean running;
  private boolean again;

  public Errand(Timeline timeline, Threads threads, Supplier<CompletableFuture<Long>> run) {
    this.threads = threads;
    this.run = run;
    this.alarm = timeline.alarm(this::ring);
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
    Then.handle(
        run.get(),
        this::end,
        failure ->
            threads.later(RETRY_WAIT, () -> end(Then.isPassing(failure) ? 0 : Pending.NEVER)));
  }

  private synchronized void end(long next) {
    running = false;
    alarm.noLaterThan(again ? 0 : next);
  }
}
