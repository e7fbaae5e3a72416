package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.squirrelmq.TargetSettings;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;

/**
 * A receiver's reply.
 *
 * @param body as much as was read
 * @param whole whether the body was read to its end
 */
record ReceiverReply(int status, MultiMap headers, Buffer body, boolean whole) {
  /** The most that is read of the headers, and of the body. */
  static final int MOST_BYTES = 64 * 1024;

  /** A shorter text may be in a reply by chance. */
  private static final int SHORTEST_SECRET = 12;

  static boolean isSuccess(int status) {
    return status / 100 == 2;
  }

  /** The same reply, with a mask wherever its body quotes this ASCII text. */
  ReceiverReply masking(String secret) {
    String bytes = body.toString(ISO_8859_1);
    return secret.length() < SHORTEST_SECRET || !bytes.contains(secret)
        ? this
        : new ReceiverReply(
            status,
            headers,
            Buffer.buffer(bytes.replace(secret, TargetSettings.MASK).getBytes(ISO_8859_1)),
            whole);
  }

  /** Whether a header's comma-separated values include this one, in any letter case. */
  boolean hasHeader(String name, String token) {
    if (!headers.contains(name)) {
      return false;
    }
    for (String value : String.join(",", headers.getAll(name)).split(",", -1)) {
      if (value.strip().equalsIgnoreCase(token)) {
        return true;
      }
    }
    return false;
  }
}
