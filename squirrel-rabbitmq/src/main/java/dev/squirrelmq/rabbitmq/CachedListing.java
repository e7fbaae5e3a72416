package dev.squirrelmq.rabbitmq;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the management API says about each queue of a virtual host. One listing serves all
 * subscriptions and callers for a few seconds. It is empty if the API fails or is slow.
 */
final class CachedListing<V> {
  private static final Logger log = LoggerFactory.getLogger(CachedListing.class);
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Duration FRESH = Duration.ofSeconds(5);

  interface Lister<V> {
    Map<String, V> list() throws IOException;
  }

  private final Lister<V> lister;
  private final Executor background;
  private CompletableFuture<Map<String, V>> listing = CompletableFuture.completedFuture(Map.of());
  private boolean outdated = true;
  private long listedAt;

  CachedListing(Lister<V> lister, Executor background) {
    this.lister = lister;
    this.background = background;
  }

  V of(String queue, V otherwise) {
    return current().join().getOrDefault(queue, otherwise);
  }

  synchronized void invalidate() {
    outdated = true;
  }

  private synchronized CompletableFuture<Map<String, V>> current() {
    if (outdated || System.nanoTime() - listedAt > FRESH.toNanos()) {
      outdated = false;
      listedAt = System.nanoTime();
      listing =
          CompletableFuture.supplyAsync(this::list, background)
              .completeOnTimeout(Map.of(), PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }
    return listing;
  }

  private Map<String, V> list() {
    try {
      return lister.list();
    } catch (IOException e) {
      log.debug("The management API gives no listing", e);
      return Map.of();
    }
  }
}
