package dev.squirrelmq.engine.admin;

import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Secret;
import dev.squirrelmq.engine.tx.Ids;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Function;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts the cursors that a client key gets. A page that ends early goes on from the last message
 * that it examined. The key may have no right to that message, whose id tells when it was
 * published.
 */
final class SealedCursors {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final int SEALED_BYTES = NONCE_BYTES + Long.BYTES + TAG_BYTES;

  private final SecretKeySpec key;

  private SealedCursors(String installationSecret, long keyId) {
    String hash = Secret.hash("cursor " + keyId + " " + installationSecret);
    this.key = new SecretKeySpec(HexFormat.of().parseHex(hash), "AES");
  }

  /** Reads a page of a list whose own cursors are message ids. */
  static <T> Page<T> page(
      CallerScope scope, Access access, Paging paging, Function<Paging, Page<T>> list) {
    if (!access.isClient()) {
      return list.apply(paging);
    }
    var cursors = new SealedCursors(scope.store().installation().secret(), access.caller().keyId());
    String cursor = paging.cursor();
    // A plain id tells the caller nothing new, and it may be a cursor from before an upgrade.
    Paging opened =
        cursor == null || Ids.parse(cursor).isPresent()
            ? paging
            : new Paging(paging.limit(), cursors.open(cursor));
    Page<T> page = list.apply(opened);
    return page.next() == null
        ? page
        : new Page<>(page.items(), cursors.seal(page.next()), page.searchedTo());
  }

  private String seal(String id) {
    byte[] sealed = new byte[SEALED_BYTES];
    RANDOM.nextBytes(sealed);
    byte[] plain = ByteBuffer.allocate(Long.BYTES).putLong(Long.parseLong(id)).array();
    try {
      cipher(Cipher.ENCRYPT_MODE, sealed).doFinal(plain, 0, plain.length, sealed, NONCE_BYTES);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    return Base64.getUrlEncoder().encodeToString(sealed);
  }

  private String open(String cursor) {
    try {
      byte[] sealed = Base64.getUrlDecoder().decode(cursor);
      if (sealed.length != SEALED_BYTES) {
        throw notACursor(cursor);
      }
      byte[] plain =
          cipher(Cipher.DECRYPT_MODE, sealed)
              .doFinal(sealed, NONCE_BYTES, SEALED_BYTES - NONCE_BYTES);
      return Long.toString(ByteBuffer.wrap(plain).getLong());
    } catch (AEADBadTagException | IllegalArgumentException e) {
      throw notACursor(cursor);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The nonce is the start of the sealed bytes. */
  private Cipher cipher(int mode, byte[] sealed) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, sealed, 0, NONCE_BYTES));
    return cipher;
  }

  private static RuntimeException notACursor(String cursor) {
    return Rules.broken("cursor", cursor, "must be the next of an earlier page");
  }
}
