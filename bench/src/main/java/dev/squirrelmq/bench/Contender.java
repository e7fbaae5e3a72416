package dev.squirrelmq.bench;

/** Something whose rate is taken in turns with others; see {@link Heat}. */
interface Contender {
  /** Gets up to speed again, once all the others are set up. */
  default void lineUp() throws Exception {}

  /** Does one turn's work, and leaves nothing running. */
  Lap takeTurn() throws InterruptedException;

  default void retire() throws InterruptedException {}
}
