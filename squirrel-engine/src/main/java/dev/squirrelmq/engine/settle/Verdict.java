package dev.squirrelmq.engine.settle;

import dev.squirrelmq.Limits;
import dev.squirrelmq.engine.store.Attempt;
import dev.squirrelmq.engine.store.DeliveryKey;
import dev.squirrelmq.engine.store.Pending;
import dev.squirrelmq.engine.transport.Outcome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a target or a consumer says about one turn of a delivery. */
public sealed interface Verdict {
  /** A target's outcome, timed by the node that sent it. */
  record Sent(Outcome outcome, Timing timing) implements Verdict {}

  /** The consumer has it, and with {@code skipped} had it before. */
  record Acked(boolean skipped) implements Verdict {}

  /**
   * The consumer failed.
   *
   * @param delay replaces the policy's wait
   */
  record Nacked(Outcome.Failed failure, @Nullable Duration delay) implements Verdict {}

  /** The consumer needs longer. */
  record Extended(Duration lease) implements Verdict {}

  /** The consumer has not touched it. */
  record Released() implements Verdict {}

  /** Text from outside, cut to size and without NUL, which not every database stores. */
  static String trim(String text) {
    String cut =
        text.codePointCount(0, text.length()) <= Limits.ERROR_LENGTH
            ? text
            : text.substring(0, text.offsetByCodePoints(0, Limits.ERROR_LENGTH));
    return cut.replace('\0', '?');
  }

  /** When an attempt began, and how long it took. */
  record Timing(long startedAt, long durationMs) {
    /** From when a delivery was handed out until now. */
    static Timing since(Pending delivery, long now) {
      long startedAt = delivery.startedAt() == 0 ? now : delivery.startedAt();
      return new Timing(startedAt, Math.max(0, now - startedAt));
    }

    Attempt success(DeliveryKey key, int turn, @Nullable Integer status, boolean skipped) {
      return new Attempt(key, turn, startedAt, durationMs, status, null, null, skipped);
    }

    Attempt failure(DeliveryKey key, int turn, Outcome.Failed failure) {
      String response = failure.response();
      return new Attempt(
          key,
          turn,
          startedAt,
          durationMs,
          failure.status(),
          trim(failure.error()),
          response == null ? null : trim(response),
          false);
    }
  }
}
