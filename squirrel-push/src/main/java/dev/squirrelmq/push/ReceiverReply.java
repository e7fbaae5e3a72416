package dev.squirrelmq.push;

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

  static boolean isSuccess(int status) {
    return status / 100 == 2;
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
