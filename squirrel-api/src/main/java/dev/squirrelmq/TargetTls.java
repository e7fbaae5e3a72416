package dev.squirrelmq;

import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Certificates for a push target's {@code https} connections, its token requests included. Each
 * value is PEM text.
 *
 * @param ca the authorities to trust, in place of the JVM's
 * @param cert the client's certificate, followed by its chain
 * @param key the certificate's RSA or EC key, without a password; masked when read back
 */
public record TargetTls(@Nullable String ca, @Nullable String cert, @Nullable String key) {
  private static final int PEM_BYTES = 64 * 1024;

  public TargetTls {
    if ((cert == null) != (key == null)) {
      throw new SquirrelException.Invalid(
          "target.tls.cert and target.tls.key go together: give both");
    }
    if (ca == null && cert == null) {
      throw new SquirrelException.Invalid("target.tls needs ca, or cert and key, or all three");
    }
    checkCertificates("target.tls.ca", ca);
    checkCertificates("target.tls.cert", cert);
    if (key != null) {
      Rules.secretLength("target.tls.key", key, PEM_BYTES);
    }
  }

  /** See {@link TargetSettings#mapSecrets}. */
  public TargetTls mapSecrets(BinaryOperator<String> replacement) {
    return key == null ? this : new TargetTls(ca, cert, replacement.apply("target.tls.key", key));
  }

  @Override
  public String toString() {
    return "TargetTls[ca=" + (ca != null) + ", cert=" + (cert != null) + "]";
  }

  /** Many tools write a certificate and its key into one file, and these fields are not masked. */
  private static void checkCertificates(String field, @Nullable String pem) {
    if (pem == null) {
      return;
    }
    Rules.secretLength(field, pem, PEM_BYTES);
    if (pem.contains("PRIVATE KEY-----")) {
      throw new SquirrelException.Invalid(
          field + " holds a private key, which belongs only in target.tls.key");
    }
  }
}
