package dev.squirrelmq.engine.spi.store;

import org.jspecify.annotations.Nullable;

/**
 * A subscription's running figures and state.
 *
 * @param pulledAt until when a consumer is known to be there
 */
public record Counter(
    long subscriptionId,
    Counts counts,
    boolean backingOff,
    @Nullable String lastError,
    long pulledAt) {
  public boolean isBusy() {
    return counts.pending() > 0 || counts.dead() > 0 || backingOff;
  }

  /**
   * Totals, or a change to them.
   *
   * @param unscreened how many of the pending deliveries are {@link Pending#isUnscreened
   *     unscreened}
   * @param died how many deliveries have died so far, while {@code dead} is how many are dead now
   */
  public record Counts(
      long pending,
      long dead,
      long delivered,
      long routed,
      long failed,
      long unscreened,
      long died) {
    public static final Counts ZERO = new Counts(0, 0, 0, 0, 0, 0, 0);

    /** The pending deliveries, without those that a filter may still drop. */
    public long screened() {
      return pending - unscreened;
    }

    public Counts plus(Counts other) {
      return new Counts(
          pending + other.pending,
          dead + other.dead,
          delivered + other.delivered,
          routed + other.routed,
          failed + other.failed,
          unscreened + other.unscreened,
          died + other.died);
    }
  }
}
