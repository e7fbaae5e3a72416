package dev.squirrelmq.engine.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.WebhookVerification;
import dev.squirrelmq.WebhookVerification.Algorithm;
import dev.squirrelmq.WebhookVerification.Encoding;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Checks the signature of one request. The body is added piece by piece as it arrives, so that a
 * large body never stalls the thread. No refusal quotes a header, since anyone can send one.
 */
final class WebhookSignature {
  private static final Duration TOLERANCE = Duration.ofMinutes(5);
  private static final String STANDARD = "webhook-signature";
  private static final String GITHUB = "x-hub-signature-256";
  private static final String GITHUB_SHA1 = "x-hub-signature";
  private static final String STRIPE = "stripe-signature";

  private final String header;
  private final List<String> claimed;
  private final Encoding encoding;
  private final Mac mac;

  private WebhookSignature(String header, List<String> claimed, Encoding encoding, Mac mac) {
    if (claimed.isEmpty()) {
      throw refusal("the header " + header + " holds no signature in the scheme's form");
    }
    this.header = header;
    this.claimed = claimed;
    this.encoding = encoding;
    this.mac = mac;
  }

  /**
   * Refuses a request whose headers already show that it is not genuine.
   *
   * @return null for the scheme {@code path}, which has no signature
   */
  static @Nullable WebhookSignature begin(
      WebhookVerification verify, Map<String, String> headers, Instant now) {
    String secret = requireNonNullElse(verify.secret(), "");
    return switch (verify.scheme()) {
      case PATH -> null;
      case STANDARD_WEBHOOKS -> standard(secret, headers, now);
      case STRIPE -> stripe(secret, headers, now);
      case GITHUB -> ofBody(secret, headers, GITHUB, "sha256=", Algorithm.SHA256, Encoding.HEX);
      case HMAC ->
          ofBody(
              secret,
              headers,
              hmacHeader(verify),
              requireNonNullElse(verify.prefix(), ""),
              requireNonNull(verify.algorithm()),
              requireNonNull(verify.encoding()));
    };
  }

  /** The headers with which a subscriber could send the same request again. */
  static List<String> headersOf(WebhookVerification verify) {
    return switch (verify.scheme()) {
      case PATH -> List.of();
      case STANDARD_WEBHOOKS -> List.of(STANDARD);
      case STRIPE -> List.of(STRIPE);
      case GITHUB -> List.of(GITHUB, GITHUB_SHA1);
      case HMAC -> List.of(hmacHeader(verify));
    };
  }

  static SquirrelException refusal(String detail) {
    return new SquirrelException.Unauthenticated("unauthenticated", detail);
  }

  void update(byte[] piece) {
    mac.update(piece);
  }

  /** One matching signature is enough. A sender gives several while it rotates its secret. */
  void verify() {
    byte[] expected = mac.doFinal();
    if (claimed.stream().noneMatch(text -> MessageDigest.isEqual(expected, decode(text)))) {
      throw refusal("the signature in " + header + " does not match the body and the secret");
    }
  }

  private static WebhookSignature standard(
      String secret, Map<String, String> headers, Instant now) {
    String signatures = required(headers, STANDARD);
    String id = required(headers, "webhook-id");
    String timestamp = required(headers, "webhook-timestamp");
    requireFresh(timestamp, now);
    Mac mac = mac(Algorithm.SHA256, Base64.getDecoder().decode(secret.replaceFirst("^whsec_", "")));
    mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
    return new WebhookSignature(
        STANDARD, after("v1,", signatures.split(",? ", -1)), Encoding.BASE64, mac);
  }

  private static WebhookSignature stripe(String secret, Map<String, String> headers, Instant now) {
    String[] items = required(headers, STRIPE).split(",", -1);
    String timestamp = after("t=", items).stream().findFirst().orElse("");
    requireFresh(timestamp, now);
    Mac mac = mac(Algorithm.SHA256, secret.getBytes(UTF_8));
    mac.update((timestamp + ".").getBytes(UTF_8));
    return new WebhookSignature(STRIPE, after("v1=", items), Encoding.HEX, mac);
  }

  private static WebhookSignature ofBody(
      String secret,
      Map<String, String> headers,
      String header,
      String prefix,
      Algorithm algorithm,
      Encoding encoding) {
    return new WebhookSignature(
        header,
        after(prefix, required(headers, header)),
        encoding,
        mac(algorithm, secret.getBytes(UTF_8)));
  }

  private static String hmacHeader(WebhookVerification verify) {
    return requireNonNull(verify.header()).toLowerCase(Locale.ROOT);
  }

  /** The items that start with the prefix, without it. */
  private static List<String> after(String prefix, String... items) {
    return Stream.of(items)
        .map(String::strip)
        .filter(item -> item.startsWith(prefix))
        .map(item -> item.substring(prefix.length()))
        .toList();
  }

  private static String required(Map<String, String> headers, String name) {
    String value = headers.get(name);
    if (value == null) {
      throw refusal("the header " + name + " is missing");
    }
    return value;
  }

  private static void requireFresh(String timestamp, Instant now) {
    if (!timestamp.matches("\\d{1,15}")) {
      throw refusal("the signature's timestamp must be a number of seconds since 1970");
    }
    long difference = Math.abs(now.getEpochSecond() - Long.parseLong(timestamp));
    if (difference > TOLERANCE.toSeconds()) {
      throw refusal(
          "the signature's timestamp is %d seconds from this node's clock; at most %d are allowed"
              .formatted(difference, TOLERANCE.toSeconds()));
    }
  }

  private byte[] decode(String text) {
    try {
      return encoding == Encoding.HEX
          ? HexFormat.of().parseHex(text)
          : Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
    } catch (IllegalArgumentException malformed) {
      return new byte[0];
    }
  }

  private static Mac mac(Algorithm algorithm, byte[] key) {
    try {
      Mac mac = Mac.getInstance("Hmac" + algorithm.name());
      mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
