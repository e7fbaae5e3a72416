package dev.squirrelmq.engine.tx;

import dev.squirrelmq.engine.auth.ReceiptSigner;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.AlarmClock;
import dev.squirrelmq.engine.concurrent.RecurringTask;
import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.observe.EngineMetrics;
import dev.squirrelmq.engine.observe.Spans;
import dev.squirrelmq.engine.spi.store.Store;

/** What the parts of one node's engine share. */
public record Core(
    Store store,
    Catalog catalog,
    Writer writer,
    AlarmClock alarms,
    Threads threads,
    ReceiptSigner receipts,
    EngineMetrics metrics,
    Spans spans) {
  /** Work for the writer that is done again at the time that it returns. */
  public RecurringTask errand(long appId, WriteJob<Long> work) {
    return new RecurringTask(alarms, threads, () -> writer.submit(appId, work));
  }
}
