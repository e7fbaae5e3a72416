package dev.squirrelmq.client.listener;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What to tell Squirrel about a delivery. Deliveries with equal settlements share a call. */
record SettleRequest(SettleRequest.Kind kind, @Nullable Duration delay, @Nullable String error) {
  static final SettleRequest ACK = new SettleRequest(Kind.ACK, null, null);
  static final SettleRequest SKIP = new SettleRequest(Kind.SKIP, null, null);
  static final SettleRequest RELEASE = new SettleRequest(Kind.RELEASE, null, null);

  SettleRequest {
    Rules.duration("delay", delay, Duration.ZERO, Limits.LONGEST_DELAY);
    error = error == null ? null : Failures.shorten(error, Limits.ERROR_LENGTH);
  }

  CompletableFuture<List<String>> send(Inlet inlet, List<String> receipts) {
    return Futures.of(
        () ->
            switch (kind) {
              case ACK -> inlet.ack(receipts);
              case SKIP -> inlet.skip(receipts);
              case NACK -> inlet.nack(receipts, delay, error);
              case REJECT -> inlet.reject(receipts, error);
              case RELEASE -> inlet.release(receipts);
            });
  }

  enum Kind {
    ACK,
    SKIP,
    NACK,
    REJECT,
    RELEASE
  }
}
