package dev.squirrelmq.spring.push;

import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** What a node would read from the reply to one delivery of a batch, had it been pushed alone. */
record DeliveryResult(int status, boolean skipped, boolean rejected, @Nullable String retryAfter) {
  static final DeliveryResult THROWN =
      new DeliveryResult(HttpServletResponse.SC_INTERNAL_SERVER_ERROR, false, false, null);

  boolean hasFailed() {
    return status / 100 != 2;
  }

  DeliveryResult asFailure() {
    return new DeliveryResult(THROWN.status, false, rejected, retryAfter);
  }
}
