package dev.squirrelmq.engine.delivery;

import dev.squirrelmq.engine.auth.ReceiptSigner;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.AlarmClock;
import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.expression.Evaluator;
import dev.squirrelmq.engine.observe.EngineMetrics;
import dev.squirrelmq.engine.observe.Spans;
import dev.squirrelmq.engine.schedule.Requeuer;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.Tables;
import dev.squirrelmq.engine.tx.Writer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The parts of the engine that deliveries use. */
public record DeliveryContext(
    Store store,
    Catalog catalog,
    Writer writer,
    AlarmClock alarms,
    Threads threads,
    ReceiptSigner receipts,
    EngineMetrics metrics,
    Spans spans,
    Evaluator evaluator,
    Screener screener) {
  public Requeuer requeuer() {
    return new Requeuer(store, writer, threads.readers());
  }

  /** Reads the store on another thread, which serves the apps round-robin. */
  <T> CompletableFuture<T> read(long appId, Function<Tables, T> query) {
    return CompletableFuture.supplyAsync(
        () -> store.read(query), task -> threads.deliveryReaders().execute(appId, task));
  }
}
