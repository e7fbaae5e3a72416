package dev.squirrelmq.client.listener;

import dev.squirrelmq.Futures;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Rules;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What to tell Squirrel about a delivery. Deliveries with equal verdicts share a call. */
record Verdict(Verdict.Kind kind, @Nullable Duration delay, @Nullable String error) {
  static final Verdict ACK = new Verdict(Kind.ACK, null, null);
  static final Verdict SKIP = new Verdict(Kind.SKIP, null, null);
  static final Verdict RELEASE = new Verdict(Kind.RELEASE, null, null);

  Verdict {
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
