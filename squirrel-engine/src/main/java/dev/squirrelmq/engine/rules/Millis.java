package dev.squirrelmq.engine.rules;

import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Instants from users as milliseconds on the store's clock. */
public final class Millis {
  private static final Instant FAR_FUTURE = Instant.parse("9999-12-31T00:00:00Z");

  private Millis() {}

  /** Rounds up, so that nothing falls due early, and keeps extreme years from overflowing. */
  public static long of(Instant instant) {
    if (instant.isBefore(Instant.EPOCH)) {
      return 0;
    }
    return instant.isAfter(FAR_FUTURE)
        ? FAR_FUTURE.toEpochMilli()
        : instant.plusNanos(999_999).toEpochMilli();
  }

  /** When a message with this delay or instant falls due; never before now. */
  public static long dueAt(@Nullable Duration delay, @Nullable Instant deliverAt, long now) {
    if (deliverAt == null) {
      return delay == null ? now : now + delay.plusNanos(999_999).toMillis();
    }
    if (of(deliverAt) > now + Limits.LONGEST_DELAY.toMillis()) {
      throw Rules.broken("deliverAt", deliverAt.toString(), "must be at most 10 years from now");
    }
    return Math.max(now, of(deliverAt));
  }
}
