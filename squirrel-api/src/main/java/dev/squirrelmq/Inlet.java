package dev.squirrelmq;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes one subscription's messages and settles them. Each receipt call takes up to 1000 receipts,
 * completes once the change is durable, and returns the receipts that were stale.
 */
public interface Inlet {
  /**
   * Completes as soon as there is a delivery, or empty after the wait. Cancelling ends the wait.
   */
  CompletableFuture<List<Delivery>> pull(Request request);

  /** Settles deliveries as delivered. */
  CompletableFuture<List<String>> ack(List<String> receipts);

  /** Settles deliveries as delivered, and tells the trace that they had been handled before. */
  CompletableFuture<List<String>> skip(List<String> receipts);

  /** Records a failed attempt, to be retried after {@code delay}, or by policy if that is null. */
  CompletableFuture<List<String>> nack(
      List<String> receipts, @Nullable Duration delay, @Nullable String error);

  /** Makes deliveries dead at once. */
  CompletableFuture<List<String>> reject(List<String> receipts, @Nullable String error);

  /** Makes leases end this long from now. */
  CompletableFuture<List<String>> extend(List<String> receipts, Duration lease);

  /** Hands deliveries back untouched, at no attempt's cost. */
  CompletableFuture<List<String>> release(List<String> receipts);

  /**
   * What to pull.
   *
   * @param max how many deliveries at most
   * @param maxWait how long to wait for the first; {@code wait} over HTTP
   * @param lease how long they are the caller's alone
   */
  record Request(int max, Duration maxWait, Duration lease) {
    /** One delivery, no wait, and a lease of 30 seconds. */
    public static final Request DEFAULT = new Request(1, Duration.ZERO, Duration.ofSeconds(30));

    public Request {
      Rules.range("max", max, 1, Limits.BATCH);
      Rules.duration("wait", maxWait, Duration.ZERO, Limits.LONGEST_WAIT);
      Rules.duration("lease", lease, Limits.SHORTEST_TIME, Limits.LONGEST_LEASE);
    }
  }
}
