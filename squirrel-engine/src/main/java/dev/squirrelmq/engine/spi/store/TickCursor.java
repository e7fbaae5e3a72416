package dev.squirrelmq.engine.spi.store;

/**
 * How far a schedule source has come. It moves in the transaction that stores a tick's message.
 *
 * @param last the latest tick that was published or skipped, or 0
 * @param next the first tick that is still to come; {@link Pending#NEVER} while it is paused
 */
public record TickCursor(String source, long last, long next) {
  public boolean paused() {
    return next == Pending.NEVER;
  }
}
