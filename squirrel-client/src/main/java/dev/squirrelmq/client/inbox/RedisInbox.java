package dev.squirrelmq.client.inbox;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.internal.DaemonThreads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Skips repeats for services without SQL. It holds a lease while the work runs and marks only after
 * success, so it loses nothing; a crash between the work and its mark repeats the work.
 */
public final class RedisInbox implements AutoCloseable {
  private static final Logger LOG = System.getLogger(RedisInbox.class.getName());
  private static final Duration POLL = Duration.ofMillis(50);

  private final RedisMarkStore marks;
  private final Duration lease;
  private final InstantSource clock;
  private final InboxCleaner cleaner;
  private final ScheduledExecutorService timer = DaemonThreads.timer("squirrel-inbox-leases");

  private RedisInbox(Builder settings) {
    marks = new RedisMarkStore(settings.redis);
    lease = settings.lease;
    clock = settings.clock;
    cleaner = settings.startCleaner(() -> List.of(marks));
  }

  /** Starts to describe an inbox. It asks Squirrel which marks are still needed. */
  public static Builder builder(Squirrel squirrel, RedisScripts redis) {
    return new Builder(squirrel, redis);
  }

  /**
   * Runs the work unless it has been done. Waits while another copy of the message is being
   * handled.
   *
   * @return false for a repeat
   * @throws SquirrelException.Conflict if the other copy is still at work after a lease's time, so
   *     that this delivery is tried again later
   */
  public boolean once(String subscription, String messageId, Work work) throws Exception {
    Rules.label("subscription", subscription);
    Rules.label("messageId", messageId);
    RedisMarkStore.Claim claim =
        new RedisMarkStore.Claim(subscription, messageId, UUID.randomUUID().toString(), lease);
    if (!acquire(claim)) {
      return false;
    }
    long period = lease.toMillis() / 4;
    Future<?> extensions =
        timer.scheduleWithFixedDelay(
            () -> quietly("extend the lease of", claim, marks::extend),
            period,
            period,
            TimeUnit.MILLISECONDS);
    try {
      work.run();
    } catch (Throwable failure) {
      quietly("release", claim, marks::release);
      throw failure;
    } finally {
      extensions.cancel(false);
    }
    // The work is done, and failing now would only have it done again.
    quietly("mark", claim, done -> marks.complete(done, clock.millis()));
    return true;
  }

  /** Removes the marks that are no longer needed. This also happens by itself, once an hour. */
  public void cleanUp() {
    cleaner.run();
  }

  @Override
  public void close() {
    cleaner.close();
    timer.shutdownNow();
  }

  private boolean acquire(RedisMarkStore.Claim claim) throws InterruptedException {
    long deadline = System.nanoTime() + lease.plus(POLL).toNanos();
    while (true) {
      boolean lastTry = System.nanoTime() - deadline > 0;
      RedisMarkStore.Turn turn = marks.acquire(claim);
      if (turn != RedisMarkStore.Turn.BUSY) {
        return turn == RedisMarkStore.Turn.ACQUIRED;
      }
      if (lastTry) {
        throw new SquirrelException.Conflict(
            "in-progress", "another copy of message " + claim.messageId() + " is being handled");
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  private static void quietly(
      String what, RedisMarkStore.Claim claim, Consumer<RedisMarkStore.Claim> call) {
    try {
      call.accept(claim);
    } catch (RuntimeException e) {
      LOG.log(
          Level.WARNING, "Cannot " + what + " message " + claim.messageId() + " in Redis: " + e);
    }
  }

  /** A message's effect. */
  @FunctionalInterface
  public interface Work {
    void run() throws Exception;
  }

  /** Collects an inbox's settings. */
  public static final class Builder extends InboxBuilder<Builder> {
    private final RedisScripts redis;
    private Duration lease = Duration.ofSeconds(30);

    private Builder(Squirrel squirrel, RedisScripts redis) {
      super(squirrel);
      this.redis = redis;
    }

    /** How long a message stays with a process that has died; 30 seconds by default. */
    public Builder lease(Duration lease) {
      Rules.duration("the inbox's lease", lease, Duration.ofMillis(100), Limits.LONGEST_LEASE);
      this.lease = lease;
      return this;
    }

    public RedisInbox start() {
      return new RedisInbox(this);
    }

    @Override
    Builder self() {
      return this;
    }
  }
}
