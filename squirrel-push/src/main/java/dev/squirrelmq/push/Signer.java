package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Standard Webhooks signatures for one subscription. It is not thread-safe. */
final class Signer {
  private static final String ALGORITHM = "HmacSHA256";
  private static final String SECRET_PREFIX = "whsec_";

  private final Supplier<List<String>> currentSecrets;
  private List<String> secrets = List.of();
  private List<Mac> macs = List.of();

  Signer(Supplier<List<String>> currentSecrets) {
    this.currentSecrets = currentSecrets;
  }

  /** The value of {@code webhook-signature}: one signature for each secret in use. */
  String sign(String id, String timestamp, byte[] body) {
    List<String> current = currentSecrets.get();
    if (!current.equals(secrets)) {
      macs = current.stream().map(Signer::mac).toList();
      secrets = current;
    }
    byte[] prefix = (id + '.' + timestamp + '.').getBytes(US_ASCII);
    StringJoiner signatures = new StringJoiner(" ");
    for (Mac mac : macs) {
      mac.update(prefix);
      signatures.add("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body)));
    }
    return signatures.toString();
  }

  private static Mac mac(String secret) {
    byte[] key = Base64.getDecoder().decode(secret.substring(SECRET_PREFIX.length()));
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JVM has " + ALGORITHM, e);
    }
  }
}
