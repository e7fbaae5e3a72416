package dev.squirrelmq.push;

import dev.squirrelmq.Rules;
import dev.squirrelmq.TargetTls;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/** Turns a target's {@code tls} into Vert.x's options. */
final class ClientTls {
  /** Each handshake signs on an event loop, and the time grows with the cube of the size. */
  private static final int MOST_RSA_BITS = 8192;

  private ClientTls() {}

  /** Vert.x keeps one TLS context for equal options. */
  static ClientSSLOptions options(@Nullable TargetTls tls) {
    ClientSSLOptions options = new ClientSSLOptions().setHostnameVerificationAlgorithm("HTTPS");
    if (tls != null && tls.ca() != null) {
      options.setTrustOptions(certificates(tls.ca()));
    }
    if (tls != null && tls.cert() != null && tls.key() != null) {
      options.setKeyCertOptions(identity(tls.cert(), tls.key()));
    }
    return options;
  }

  /** Refuses what would fail in every handshake. No error quotes the text. */
  static void check(Vertx vertx, TargetTls tls) {
    if (tls.ca() != null) {
      checkCertificates(vertx, "target.tls.ca", tls.ca());
    }
    if (tls.cert() != null && tls.key() != null) {
      checkCertificates(vertx, "target.tls.cert", tls.cert());
      checkKey(vertx, identity(tls.cert(), tls.key()));
    }
  }

  private static void checkCertificates(Vertx vertx, String field, String pem) {
    try {
      certificates(pem).loadKeyStore(vertx);
    } catch (Exception e) {
      throw Rules.refused(
          field, null, "must be the text of PEM certificates, from -----BEGIN CERTIFICATE----- on");
    }
  }

  private static void checkKey(Vertx vertx, PemKeyCertOptions identity) {
    PrivateKey key;
    PublicKey certified;
    try {
      var keys = (X509KeyManager) identity.getKeyManagerFactory(vertx).getKeyManagers()[0];
      String alias = keys.chooseClientAlias(new String[] {"RSA", "EC"}, null, null);
      key = keys.getPrivateKey(alias);
      certified = keys.getCertificateChain(alias)[0].getPublicKey();
    } catch (Exception e) {
      throw Rules.refused(
          "target.tls.key",
          null,
          "must be the PEM text of the certificate's RSA or EC key, without a"
              + " password; `openssl pkey -in FILE` prints it in that form");
    }
    if (key instanceof RSAKey rsa && rsa.getModulus().bitLength() > MOST_RSA_BITS) {
      throw Rules.refused("target.tls.key", null, "may have at most " + MOST_RSA_BITS + " bits");
    }
    if (!belongTogether(key, certified)) {
      throw Rules.refused(
          "target.tls.key", null, "is not the key of the first certificate in target.tls.cert");
    }
  }

  private static boolean belongTogether(PrivateKey key, PublicKey certified) {
    if (!(key instanceof ECKey)) {
      return key instanceof RSAKey rsa
          && certified instanceof RSAKey other
          && rsa.getModulus().equals(other.getModulus());
    }
    try {
      Signature signature = Signature.getInstance("SHA256withECDSA");
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certified);
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static PemTrustOptions certificates(String pem) {
    return new PemTrustOptions().addCertValue(Buffer.buffer(pem));
  }

  private static PemKeyCertOptions identity(String cert, String key) {
    return new PemKeyCertOptions()
        .setCertValue(Buffer.buffer(cert))
        .setKeyValue(Buffer.buffer(key));
  }
}
