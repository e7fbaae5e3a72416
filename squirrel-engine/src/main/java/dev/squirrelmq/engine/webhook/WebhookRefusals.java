package dev.squirrelmq.engine.webhook;

import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.concurrent.Async;
import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.tx.WriteJob;
import dev.squirrelmq.engine.tx.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The latest refusal of each webhook source. It is stored, so that every node can show it. Anyone
 * can cause a refusal, so the writes are delayed: a flood costs one write for each interval.
 */
public final class WebhookRefusals {
  private static final Logger LOG = LoggerFactory.getLogger(WebhookRefusals.class);
  private static final Duration WRITE_INTERVAL = Duration.ofSeconds(5);

  private final Store store;
  private final Writer writer;
  private final Threads threads;
  private final Map<WebhookSource.Key, Source.Refusal> unwritten = new HashMap<>();

  WebhookRefusals(Store store, Writer writer, Threads threads) {
    this.store = store;
    this.writer = writer;
    this.threads = threads;
  }

  /** The stored refusal, or a later one that this node has not written yet. */
  public synchronized Source.@Nullable Refusal latest(
      long appId, String source, Source.@Nullable Refusal stored) {
    Source.Refusal here = unwritten.get(new WebhookSource.Key(appId, source));
    return here == null || (stored != null && stored.at().isAfter(here.at())) ? stored : here;
  }

  synchronized void add(WebhookSource.Key source, SquirrelException cause) {
    Source.Refusal refusal =
        new Source.Refusal(
            Instant.ofEpochMilli(store.now()), cause.status(), cause.code(), cause.detail());
    if (unwritten.put(source, refusal) == null) {
      threads.later(WRITE_INTERVAL, () -> write(source));
    }
  }

  synchronized void forget(WebhookSource.Key source) {
    unwritten.remove(source);
  }

  private void write(WebhookSource.Key source) {
    Source.Refusal refusal = latest(source.appId(), source.name(), null);
    if (refusal == null) {
      return;
    }
    WriteJob<Source.Refusal> job =
        WriteJob.onRows(
            1,
            tx -> {
              tx.flushAndUpdate(
                  tables -> tables.sources().setRefusal(source.appId(), source.name(), refusal));
              return refusal;
            });
    Async.handle(
        writer.submit(source.appId(), job),
        stored -> written(source, stored),
        failure -> {
          LOG.debug("The refusal of a webhook request was not stored", failure);
          written(source, refusal);
        });
  }

  private synchronized void written(WebhookSource.Key source, Source.Refusal refusal) {
    if (!unwritten.remove(source, refusal) && unwritten.containsKey(source)) {
      threads.later(WRITE_INTERVAL, () -> write(source));
    }
  }
}
