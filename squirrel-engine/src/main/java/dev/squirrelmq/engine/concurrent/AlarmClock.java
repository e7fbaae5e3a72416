package dev.squirrelmq.engine.concurrent;

import dev.squirrelmq.engine.spi.store.Pending;
import java.time.Duration;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** One thread that waits for the earliest of many alarms, by a clock in milliseconds. */
public final class AlarmClock implements AutoCloseable {

  /** The clock may step, so it is read again at least this often. */
  private static final long LONGEST_SLEEP_MILLIS = 250;

  private final LongSupplier clock;
  private final AtomicLong serials = new AtomicLong();
  private final TreeSet<Alarm> alarms =
      new TreeSet<>(
          Comparator.<Alarm>comparingLong(alarm -> alarm.time)
              .thenComparingLong(alarm -> alarm.serial));
  private final Thread thread;
  private volatile boolean closed;

  public AlarmClock(String name, LongSupplier clock) {
    this.clock = clock;
    this.thread = Threads.supervised(name, this::run);
  }

  public void start() {
    thread.start();
  }

  /** Makes an alarm that is not set yet. While its action runs, no other alarm rings. */
  public Alarm alarm(Runnable action) {
    return new Alarm(action);
  }

  /** Reads the clock again at once. */
  public void nudge() {
    LockSupport.unpark(thread);
  }

  @Override
  public void close() {
    closed = true;
    nudge();
    Threads.join(thread, Duration.ofSeconds(5));
  }

  private void run() {
    while (!closed) {
      long now = clock.getAsLong();
      Alarm due = null;
      long sleep = LONGEST_SLEEP_MILLIS;
      synchronized (alarms) {
        if (!alarms.isEmpty() && alarms.first().time <= now) {
          due = alarms.first();
          due.cancel();
        } else if (!alarms.isEmpty()) {
          sleep = Math.min(sleep, alarms.first().time - now);
        }
      }
      if (due == null) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(sleep));
      } else {
        due.action.run();
      }
    }
  }

  /** Rings once, at the earliest time that it was set to since it last rang. */
  public final class Alarm {
    private final Runnable action;
    private final long serial = serials.incrementAndGet();
    private long time = Pending.NEVER;

    private Alarm(Runnable action) {
      this.action = action;
    }

    public void noLaterThan(long latest) {
      synchronized (alarms) {
        if (latest < time) {
          alarms.remove(this);
          time = latest;
          alarms.add(this);
          if (alarms.first().serial == serial) {
            nudge();
          }
        }
      }
    }

    public void cancel() {
      synchronized (alarms) {
        alarms.remove(this);
        time = Pending.NEVER;
      }
    }
  }
}
