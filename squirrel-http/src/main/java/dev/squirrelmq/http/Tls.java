package dev.squirrelmq.http;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import javax.net.ssl.X509KeyManager;

/** Loads a certificate and its key, and finds at start-up what would fail every handshake. */
final class Tls {
  private Tls() {}

  static PemKeyCertOptions load(Vertx vertx, Path cert, Path key) {
    try {
      PemKeyCertOptions pem =
          new PemKeyCertOptions()
              .setCertValue(Buffer.buffer(Files.readAllBytes(cert)))
              .setKeyValue(Buffer.buffer(Files.readAllBytes(key)));
      X509KeyManager keys = (X509KeyManager) pem.getKeyManagerFactory(vertx).getKeyManagers()[0];
      String alias = pem.loadKeyStore(vertx).aliases().nextElement();
      if (!belongTogether(keys.getPrivateKey(alias), keys.getCertificateChain(alias)[0])) {
        throw new GeneralSecurityException("the key is not that of the first certificate");
      }
      return pem;
    } catch (Exception e) {
      String reason = e instanceof IOException ? "cannot read " + e.getMessage() : e.getMessage();
      throw new UncheckedIOException(
          "cannot serve TLS with %s and %s, which must be PEM files without a passphrase: %s"
              .formatted(cert, key, reason),
          new IOException(e));
    }
  }

  private static boolean belongTogether(PrivateKey key, Certificate certificate)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    return signature.verify(signed);
  }
}
