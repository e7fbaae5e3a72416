package dev.squirrelmq.engine.auth;

import dev.squirrelmq.engine.spi.store.DeliveryKey;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Base64;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/** Receipts are signed, not stored: any node can check one, before and after a restart. */
public final class ReceiptSigner {
  private static final int CLAIM_BYTES = 2 * Long.BYTES + Integer.BYTES;
  private static final int RECEIPT_BYTES = CLAIM_BYTES + 16;

  private final Mac mac;

  public ReceiptSigner(String secret) {
    this.mac = Secret.mac(secret);
  }

  public String issue(DeliveryKey key, int turn) {
    byte[] receipt =
        ByteBuffer.allocate(RECEIPT_BYTES)
            .putLong(key.subscriptionId())
            .putLong(key.messageId())
            .putInt(turn)
            .array();
    return Base64.getUrlEncoder().encodeToString(sign(receipt));
  }

  /** What a receipt is for, or null if this store never issued it. */
  public @Nullable Claim read(String receipt) {
    byte[] given;
    try {
      given = Base64.getUrlDecoder().decode(receipt);
    } catch (IllegalArgumentException notBase64) {
      return null;
    }
    if (given.length != RECEIPT_BYTES || !MessageDigest.isEqual(given, sign(given.clone()))) {
      return null;
    }
    ByteBuffer fields = ByteBuffer.wrap(given);
    return new Claim(new DeliveryKey(fields.getLong(), fields.getLong()), fields.getInt());
  }

  private synchronized byte[] sign(byte[] receipt) {
    mac.update(receipt, 0, CLAIM_BYTES);
    System.arraycopy(mac.doFinal(), 0, receipt, CLAIM_BYTES, RECEIPT_BYTES - CLAIM_BYTES);
    return receipt;
  }

  /** One turn of one delivery. */
  public record Claim(DeliveryKey key, int turn) {}
}
