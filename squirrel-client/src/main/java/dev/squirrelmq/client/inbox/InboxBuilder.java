package dev.squirrelmq.client.inbox;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Squirrel;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.function.Supplier;

/**
 * The settings that every inbox has.
 *
 * @param <B> the builder's own type
 */
public abstract class InboxBuilder<B extends InboxBuilder<B>> {
  private final Squirrel squirrel;
  private Duration retention = Duration.ofDays(14);
  InstantSource clock = InstantSource.system();

  InboxBuilder(Squirrel squirrel) {
    this.squirrel = squirrel;
  }

  /** How long a mark is kept, unless Squirrel can still deliver its message; 14 days by default. */
  public B retention(Duration retention) {
    Rules.duration("the inbox's retention", retention, Duration.ofSeconds(1), Limits.LONGEST_DELAY);
    this.retention = retention;
    return self();
  }

  /** The clock for the marks' timestamps; the system's clock by default. */
  public B clock(InstantSource clock) {
    this.clock = clock;
    return self();
  }

  abstract B self();

  InboxCleaner startCleaner(Supplier<Collection<? extends MarkStore>> stores) {
    return new InboxCleaner(squirrel, stores, retention, clock);
  }
}
