package dev.squirrelmq.engine.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;

/** A session's token is signed, so that a made-up one is refused without a read of the store. */
public final class SessionTokens {
  private static final String PREFIX = "sqs_";
  private static final int SIGNATURE_BYTES = 16;

  private final Mac mac;

  public SessionTokens(String secret) {
    this.mac = Secret.mac(PREFIX + secret);
  }

  public String issue() {
    return signed(PREFIX + Secret.newPathSecret());
  }

  /** Whether a node of this store has issued the token. Its session may have ended since. */
  public boolean issued(String token) {
    int dot = token.startsWith(PREFIX) ? token.indexOf('.') : -1;
    return dot > 0
        && MessageDigest.isEqual(
            token.getBytes(UTF_8), signed(token.substring(0, dot)).getBytes(UTF_8));
  }

  private synchronized String signed(String text) {
    return text
        + "."
        + HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)), 0, SIGNATURE_BYTES);
  }
}
