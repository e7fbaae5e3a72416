package dev.squirrelmq.engine.commit;

import dev.squirrelmq.engine.access.Receipts;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.observe.Metrics;
import dev.squirrelmq.engine.observe.Spans;
import dev.squirrelmq.engine.store.Store;
import dev.squirrelmq.engine.time.Errand;
import dev.squirrelmq.engine.time.Threads;
import dev.squirrelmq.engine.time.Timeline;

/** What the parts of one node's engine share. */
public record Core(
    Store store,
    Catalog catalog,
    Writer writer,
    Timeline timeline,
    Threads threads,
    Receipts receipts,
    Metrics metrics,
    Spans spans) {
  /** Work for the writer that is done again at the time that it returns. */
  public Errand errand(long appId, Work<Long> work) {
    return new Errand(timeline, threads, () -> writer.submit(appId, work));
  }
}
