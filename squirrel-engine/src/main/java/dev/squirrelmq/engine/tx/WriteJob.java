package dev.squirrelmq.engine.tx;

import java.util.function.Function;

/**
 * A change to one app. It may be run more than once, if its transaction fails, so it changes
 * nothing but the transaction. To refuse, it throws a {@code SquirrelException} before it has
 * changed anything.
 */
public interface WriteJob<T> {
  T run(AppTransaction tx);

  /** Names the rows that it will ask for, so that one statement reads them for the whole batch. */
  default void prepare(AppTransaction tx) {}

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
  static <T> WriteJob<T> onRows(int rows, Function<AppTransaction, T> change) {
    return new WriteJob<>() {
      @Override
      public T run(AppTransaction tx) {
        return change.apply(tx);
      }

      @Override
      public long cost() {
        return rows * ROW;
      }
    };
  }
}
