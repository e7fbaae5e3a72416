package dev.squirrelmq.engine.webhook;

import java.time.Duration;

/** The token bucket of one source on this node. It holds one second's worth of requests. */
final class WebhookRate {
  private double tokens = Double.MAX_VALUE;
  private long filledAt;

  /** Takes a token and returns zero, or returns how long until there is one. */
  synchronized Duration take(double perSecond, long nowMillis) {
    double gained = Math.max(0, nowMillis - filledAt) * perSecond / 1000;
    tokens = Math.min(Math.max(1, perSecond), tokens + gained);
    filledAt = nowMillis;
    if (tokens < 1) {
      return Duration.ofMillis((long) Math.ceil((1 - tokens) * 1000 / perSecond));
    }
    tokens--;
    return Duration.ZERO;
  }
}
