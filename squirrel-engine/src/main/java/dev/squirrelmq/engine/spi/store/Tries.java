package dev.squirrelmq.engine.spi.store;

/**
 * How far a delivery has come.
 *
 * @param attempts the attempts that count towards the retry policy
 * @param turn the number of the current hand-out, which is never used twice. An outcome or a
 *     receipt names its turn, so a late outcome is recognised
 * @param firstTurn the first turn since it was routed, redriven or replayed
 */
public record Tries(int attempts, int turn, int firstTurn) {
  public static final Tries NONE = new Tries(0, 0, 0);

  /** Whether the delivery is as it was routed: never handed back, retried or reopened. */
  public boolean isFirstTurn() {
    return turn == 0;
  }

  /** After an attempt that counts. */
  public Tries counted() {
    return new Tries(attempts + 1, turn, firstTurn);
  }

  public Tries nextTurn() {
    return new Tries(attempts, turn + 1, firstTurn);
  }

  /** A fresh set of attempts, which earlier receipts cannot settle. */
  public Tries afresh() {
    return new Tries(0, turn + 1, turn + 1);
  }
}
