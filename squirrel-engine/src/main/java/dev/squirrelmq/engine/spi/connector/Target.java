package dev.squirrelmq.engine.spi.connector;

import java.util.List;
import java.util.concurrent.CompletionStage;

/** Where one subscription's deliveries go, from the node that owns it. */
public interface Target extends AutoCloseable {
  /**
   * Starts one attempt for each delivery, without blocking, and returns their outcomes in the same
   * order. Each must complete, normally and in bounded time. A target may send deliveries one by
   * one or together.
   *
   * <p>Calls come one at a time, and may come from the thread that is completing an outcome. At
   * most {@code concurrency} attempts are open in all, and no two of them have the same order key.
   * If the target's settings have a {@code batch}, each call is one batch, and counts as one.
   */
  List<CompletionStage<Outcome>> send(List<Outbound> deliveries);

  /** Frees what it holds, without blocking. Attempts that are open still run to their outcome. */
  @Override
  default void close() {}
}
