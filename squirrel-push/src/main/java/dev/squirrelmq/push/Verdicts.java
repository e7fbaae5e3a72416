package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Limits;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outcome;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.ssl.NotSslRecordException;
import java.math.BigInteger;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** What a reply, or the want of one, means for a delivery. */
final class Verdicts {
  private static final Set<Integer> DOWN = Set.of(429, 502, 503, 504);
  private static final Pattern SECONDS = Pattern.compile("\\d{1,100}");
  private static final BigInteger LONGEST_WAIT_SECONDS = BigInteger.valueOf(3600);

  private Verdicts() {}

  static boolean isSuccess(HttpResponse head) {
    return head.status().code() / 100 == 2;
  }

  static Outcome of(HttpResponse head, Reply reply, TargetSettings.Http target) {
    int status = head.status().code();
    if (status == 410) {
      return new Outcome.Gone("HTTP 410: the receiver is gone, so the subscription is paused");
    }
    if (!isSuccess(head)) {
      return failed(head, reply, status / 100 == 3 ? ": redirects are not followed" : "");
    }
    TargetSettings.SuccessWhen rule = target.successWhen();
    String objection = rule == null ? null : SuccessRule.objection(rule, reply);
    return objection == null
        ? new Outcome.Delivered(
            status, head.headers().containsValue("Squirrel-Skipped", "true", true))
        : failed(head, reply, ", but " + objection);
  }

  static Outcome noReply(String error) {
    return new Outcome.Failed(Outcome.Kind.DOWN, error);
  }

  /** Leaves out the addresses that a name resolves to, which the subscriber may not know. */
  static Outcome noConnection(Throwable cause) {
    if (cause instanceof Dialer.AddressRefused) {
      return new Outcome.Failed(Outcome.Kind.REFUSED, String.valueOf(cause.getMessage()));
    } else if (cause instanceof UnknownHostException) {
      return noReply("unknown host " + cause.getMessage());
    } else if (cause instanceof ConnectTimeoutException) {
      return noReply("timeout: no connection");
    } else if (cause instanceof ConnectException) {
      return noReply("connection refused");
    } else if (cause instanceof NotSslRecordException) {
      return noReply("TLS handshake failed: the receiver does not speak TLS");
    } else if (cause instanceof SSLException) {
      return noReply("TLS handshake failed: " + cause.getMessage());
    }
    return noReply("no connection: " + cause.getClass().getSimpleName());
  }

  private static Outcome failed(HttpResponse head, Reply reply, String remark) {
    int status = head.status().code();
    Outcome.Kind kind = DOWN.contains(status) ? Outcome.Kind.DOWN : Outcome.Kind.REFUSED;
    if (head.headers().containsValue("Squirrel-Retry", "never", true)) {
      kind = Outcome.Kind.REJECTED;
    }
    Duration wait = retryAfter(head.headers().get("Retry-After", ""));
    return new Outcome.Failed(kind, "HTTP " + status + remark, status, excerpt(reply.body()), wait);
  }

  private static @Nullable Duration retryAfter(String value) {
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
