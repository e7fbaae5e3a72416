package dev.squirrelmq;

import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a webhook source knows that a request comes from its sender. The last four fields are only
 * for the scheme {@code hmac}.
 *
 * @param scheme {@code path} by default
 * @param secret the sender's signing secret; it is masked when read back
 * @param header the header that holds the signature of the body
 * @param algorithm SHA-256 by default
 * @param encoding hex by default
 * @param prefix text before the signature, such as {@code sha256=}
 */
public record WebhookVerification(
    Scheme scheme,
    @Nullable String secret,
    @Nullable String header,
    @Nullable Algorithm algorithm,
    @Nullable Encoding encoding,
    @Nullable String prefix) {
  private static final Pattern HEADER_NAME = Pattern.compile("[A-Za-z0-9_.-]{1,255}");

  public WebhookVerification(
      @Nullable Scheme scheme,
      @Nullable String secret,
      @Nullable String header,
      @Nullable Algorithm algorithm,
      @Nullable Encoding encoding,
      @Nullable String prefix) {
    this.scheme = scheme == null ? Scheme.PATH : scheme;
    checkSecret(this.scheme, secret);
    boolean hmac = scheme == Scheme.HMAC;
    if (hmac) {
      String name = Rules.required("verify.header", header);
      if (!HEADER_NAME.matcher(name).matches()) {
        throw Rules.broken("verify.header", name, "must be a header's name, such as X-Signature");
      }
    } else if (header != null || algorithm != null || encoding != null || prefix != null) {
      throw new SquirrelException.Invalid(
          "verify.header, algorithm, encoding and prefix are only for the scheme hmac, not for "
              + this.scheme.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }
    this.secret = secret;
    this.header = header;
    this.algorithm = hmac && algorithm == null ? Algorithm.SHA256 : algorithm;
    this.encoding = hmac && encoding == null ? Encoding.HEX : encoding;
    this.prefix = prefix == null || prefix.isEmpty() ? null : prefix;
    Rules.label("verify.prefix", this.prefix);
  }

  /** For a sender that signs nothing. Squirrel puts a random secret into the source's path. */
  public static WebhookVerification path() {
    return of(Scheme.PATH, null);
  }

  public static WebhookVerification standardWebhooks(String secret) {
    return of(Scheme.STANDARD_WEBHOOKS, secret);
  }

  public static WebhookVerification github(String secret) {
    return of(Scheme.GITHUB, secret);
  }

  public static WebhookVerification stripe(String secret) {
    return of(Scheme.STRIPE, secret);
  }

  public WebhookVerification withSecret(@Nullable String replacement) {
    return new WebhookVerification(scheme, replacement, header, algorithm, encoding, prefix);
  }

  @Override
  public String toString() {
    return "WebhookVerification[" + scheme + "]";
  }

  private static WebhookVerification of(Scheme scheme, @Nullable String secret) {
    return new WebhookVerification(scheme, secret, null, null, null, null);
  }

  private static void checkSecret(Scheme scheme, @Nullable String secret) {
    if (scheme == Scheme.PATH) {
      if (secret != null) {
        throw new SquirrelException.Invalid(
            "verify.secret needs a verify.scheme that signs: standard-webhooks, github, stripe or"
                + " hmac. With the scheme path, Squirrel makes the secret");
      }
      return;
    }
    String given = Rules.required("verify.secret", secret);
    Rules.credential("verify.secret", given);
    if (scheme == Scheme.STANDARD_WEBHOOKS
        && !given.equals(TargetSettings.MASK)
        && !isBase64(given.replaceFirst("^whsec_", ""))) {
      throw new SquirrelException.Invalid(
          "verify.secret must be whsec_ and then base64, as the sender shows it");
    }
  }

  private static boolean isBase64(String text) {
    try {
      return Base64.getDecoder().decode(text).length > 0;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** The sender's way of proving a request. */
  public enum Scheme {
    /** The path holds a random secret. */
    PATH,
    /** The headers {@code webhook-id}, {@code webhook-timestamp} and {@code webhook-signature}. */
    STANDARD_WEBHOOKS,
    /** The header {@code X-Hub-Signature-256}. */
    GITHUB,
    /** The header {@code Stripe-Signature}. */
    STRIPE,
    /** An HMAC of the body in any header. */
    HMAC
  }

  /** The hash function of an HMAC. */
  public enum Algorithm {
    SHA1,
    SHA256,
    SHA512
  }

  /** How a signature is written. */
  public enum Encoding {
    HEX,
    BASE64
  }
}
