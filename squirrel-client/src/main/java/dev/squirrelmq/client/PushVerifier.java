package dev.squirrelmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Durations;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.json.Json;
import dev.squirrelmq.json.PushBatch;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a push comes from Squirrel, unchanged and just now, by its Standard Webhooks headers.
 * The signature covers the message id, the time and the body. It is safe for use by many threads.
 */
public final class PushVerifier {
  private static final String ALGORITHM = "HmacSHA256";
  private static final String SECRET_PREFIX = "whsec_";
  private static final Duration TOLERANCE = Duration.ofMinutes(5);

  private final List<SecretKeySpec> keys;
  private final InstantSource clock;

  /** Accepts what any of the secrets has signed. Each push subscription has its own. */
  public PushVerifier(String... secrets) {
    this(List.of(secrets), InstantSource.system());
  }

  public PushVerifier(List<String> secrets, InstantSource clock) {
    if (secrets.isEmpty()) {
      throw new SquirrelException.Invalid("a push verifier needs a secret");
    }
    this.keys = secrets.stream().map(PushVerifier::key).toList();
    this.clock = clock;
  }

  /**
   * Returns if the push is genuine.
   *
   * @param header gives a request header's value by its name, or null
   * @param body the bytes as they arrived, before any parsing
   * @throws SquirrelException.Unauthenticated if it is not, saying why
   */
  public void verify(UnaryOperator<@Nullable String> header, byte[] body) {
    String id = required(header, "webhook-id");
    String timestamp = required(header, "webhook-timestamp");
    String signatures = required(header, "webhook-signature");
    if (!timestamp.matches("\\d{1,18}")
        || Math.abs(clock.instant().getEpochSecond() - Long.parseLong(timestamp))
            > TOLERANCE.toSeconds()) {
      throw refusal(
          "webhook-timestamp %s must be within %s of now"
              .formatted(Rules.quote(timestamp), Durations.format(TOLERANCE)));
    }
    for (SecretKeySpec key : keys) {
      byte[] expected = sign(key, id + "." + timestamp + ".", body).getBytes(UTF_8);
      for (String given : signatures.split(" ", -1)) {
        if (MessageDigest.isEqual(expected, given.getBytes(UTF_8))) {
          return;
        }
      }
    }
    throw refusal("webhook-signature does not match: the secret is wrong or the body was changed");
  }

  /**
   * Verifies a push to a target that has {@code batch}, and returns its deliveries. They have no
   * receipts: answer 200, with {@code {"failed": [ids]}} if some have failed.
   *
   * @throws SquirrelException.Unauthenticated if the push is not genuine
   * @throws SquirrelException.Invalid if it is no batch
   */
  public List<Delivery> verifyBatch(UnaryOperator<@Nullable String> header, byte[] body) {
    verify(header, body);
    if (!required(header, "webhook-id").startsWith(PushBatch.ID_PREFIX)) {
      throw new SquirrelException.Invalid("this push is no batch: set target.batch");
    }
    return Json.readReply(body, PushBatch.class).deliveries().stream()
        .map(item -> new Delivery("", item.attempt(), item.message()))
        .toList();
  }

  private static String sign(SecretKeySpec key, String head, byte[] body) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      mac.update(head.getBytes(UTF_8));
      return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java platform has " + ALGORITHM, e);
    }
  }

  private static SecretKeySpec key(String secret) {
    String text = secret.strip();
    String encoded = text.startsWith(SECRET_PREFIX) ? text.substring(SECRET_PREFIX.length()) : text;
    try {
      return new SecretKeySpec(Base64.getDecoder().decode(encoded), ALGORITHM);
    } catch (IllegalArgumentException e) {
      throw new SquirrelException.Invalid(
          "a signing secret must be "
              + SECRET_PREFIX
              + " and base64, as its subscription shows it");
    }
  }

  private static String required(UnaryOperator<@Nullable String> header, String name) {
    String value = header.apply(name);
    if (value == null) {
      throw refusal("the header " + name + " is missing");
    }
    return value;
  }

  private static SquirrelException refusal(String detail) {
    return new SquirrelException.Unauthenticated("bad-signature", detail);
  }
}
