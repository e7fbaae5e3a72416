package dev.squirrelmq.engine.commit;

import java.util.function.Function;

/**
 * A change to one app. It may be run more than once, if its transaction fails, so it changes
 * nothing but the ledger. To refuse, it throws a {@code SquirrelException} before it has changed
 * anything.
 */
public interface Work<T> {
  T run(Ledger ledger);

  /** Names the rows that it will ask for, so that one statement reads them for the whole batch. */
  default void prepare(Ledger ledger) {}

  /** About how many bytes it writes; see {@link #ROW}. */
  default long cost() {
    return ROW;
  }

  /**
   * Whether nobody waits for it. A busy writer then gathers such work over a few commits, since
   * each commit pays for every table that it touches.
   */
  default boolean isPatient() {
    return false;
  }

  /** Whether it is to see all that the rest of its transaction has done. */
  default boolean goesLast() {
    return false;
  }

  /** The cost of one row, apart from any body. */
  long ROW = 2048;

  /** Work on many rows, which takes a matching share of a transaction. */
  static <T> Work<T> onRows(int rows, Function<Ledger, T> change) {
    return new Work<>() {
      @Override
      public T run(Ledger ledger) {
        return change.apply(ledger);
      }

      @Override
      public long cost() {
        return rows * ROW;
      }
    };
  }
}
