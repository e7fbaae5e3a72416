package dev.squirrelmq.chaos.system;

import java.util.Random;

/**
 * Something that goes wrong and is put right again.
 *
 * @param clockStep by how many milliseconds it moves the store's clock
 */
record Fault(String name, long clockStep, Action action) {
  /** Returns once the fault is lifted. */
  interface Action {
    void strike(Random random) throws Exception;
  }

  Fault(String name, Action action) {
    this(name, 0, action);
  }
}
