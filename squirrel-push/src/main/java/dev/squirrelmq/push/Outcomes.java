package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Limits;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outcome;
import io.netty.handler.codec.DateFormatter;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a reply, or the lack of one, means for a delivery. */
final class Outcomes {
  private static final Set<Integer> DOWN = Set.of(429, 502, 503, 504);
  private static final Pattern SECONDS = Pattern.compile("\\d{1,100}");
  private static final BigInteger LONGEST_WAIT_SECONDS = BigInteger.valueOf(3600);

  private Outcomes() {}

  static Outcome of(ReceiverReply reply, TargetSettings.Http target) {
    int status = reply.status();
    if (status == 410) {
      return new Outcome.Gone("HTTP 410: the receiver is gone, so the subscription is paused");
    }
    if (!ReceiverReply.isSuccess(status)) {
      return failed(reply, status / 100 == 3 ? ": redirects are not followed" : "");
    }
    TargetSettings.SuccessWhen rule = target.successWhen();
    String objection = rule == null ? null : SuccessRule.objection(rule, reply);
    if (objection == null) {
      return new Outcome.Delivered(status, reply.hasHeader("Squirrel-Skipped", "true"));
    }
    // The objection quotes the reply. An erasure clears a batch's responses, but not its errors.
    boolean single = target.batch() == null;
    return failed(reply, ", but " + (single ? objection : "the reply does not meet successWhen"));
  }

  static Outcome of(Throwable failure) {
    if (!(failure instanceof NoReply noReply)) {
      return new Outcome.Failed(
          Outcome.Kind.DOWN, "the push failed: " + failure.getClass().getSimpleName());
    }
    String error = String.valueOf(noReply.getMessage());
    return switch (noReply.reason()) {
      case DOWN -> new Outcome.Failed(Outcome.Kind.DOWN, error);
      case ADDRESS_REFUSED -> new Outcome.Failed(Outcome.Kind.REFUSED, error);
      case SHORTAGE -> new Outcome.Unavailable(error);
      case RECALLED -> new Outcome.Recalled();
    };
  }

  private static Outcome failed(ReceiverReply reply, String remark) {
    int status = reply.status();
    Outcome.Kind kind = DOWN.contains(status) ? Outcome.Kind.DOWN : Outcome.Kind.REFUSED;
    if (reply.hasHeader("Squirrel-Retry", "never")) {
      kind = Outcome.Kind.REJECTED;
    }
    Duration wait = retryAfter(Objects.requireNonNullElse(reply.headers().get("Retry-After"), ""));
    String response = excerpt(reply.body().getBytes());
    return new Outcome.Failed(kind, "HTTP " + status + remark, status, response, wait);
  }

  static @Nullable Duration retryAfter(String value) {
    BigInteger seconds;
    if (SECONDS.matcher(value).matches()) {
      seconds = new BigInteger(value);
    } else {
      var date = value.length() > 64 ? null : DateFormatter.parseHttpDate(value);
      if (date == null) {
        return null;
      }
      seconds =
          BigInteger.valueOf(date.toInstant().getEpochSecond() - Instant.now().getEpochSecond());
    }
    return seconds.signum() > 0
        ? Duration.ofSeconds(seconds.min(LONGEST_WAIT_SECONDS).longValue())
        : null;
  }

  /** The start of a body as text, without half a character at its end, and without NUL. */
  private static @Nullable String excerpt(byte[] body) {
    if (body.length == 0) {
      return null;
    }
    int length = Math.min(body.length, Limits.ERROR_LENGTH);
    CharBuffer text = CharBuffer.allocate(length);
    UTF_8
        .newDecoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .decode(ByteBuffer.wrap(body, 0, length), text, length == body.length);
    return text.flip().toString().replace('\0', '\uFFFD');
  }
}
