package dev.squirrelmq.engine.tx;

import java.util.function.Function;

/**
 * A change to one app. If its transaction fails, it may run again, so it must change nothing
 * outside the transaction. To refuse, it throws a {@code SquirrelException} before its first
 * change.
 */
public interface WriteJob<T> {
  /** The cost of one row, without any body. */
  long ROW = 2048;

  T run(AppTransaction tx);

  /** Names the rows that the job needs, so that one statement reads them for the whole batch. */
  default void prepare(AppTransaction tx) {}

  /** About how many bytes the job writes. */
  default long cost() {
    return ROW;
  }

  /** Whether the job sends its own statements. The time for such jobs in a batch is limited. */
  default boolean sendsStatements() {
    return true;
  }

  /**
   * Whether nobody waits for the job. A busy writer gathers such jobs over a few commits, because
   * each commit pays for every table that it touches.
   */
  default boolean isPatient() {
    return false;
  }

  /** Whether the job runs after the app's other jobs, as a lease does to see their deliveries. */
  default boolean goesLast() {
    return false;
  }

  /** A job that changes about this many rows. */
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
