package dev.squirrelmq;

import org.jspecify.annotations.Nullable;

/**
 * A subscription's dead letters that share their reason and last error.
 *
 * @param response the reply that they also share, if they are grouped by it; empty for no reply
 */
public record DeadGroup(
    DeadReason deadReason, String error, long count, @Nullable String response) {
  public DeadGroup(DeadReason deadReason, String error, long count) {
    this(deadReason, error, count, null);
  }
}
