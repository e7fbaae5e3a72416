package dev.squirrelmq.engine.spi.connector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a broker delivered with a body, such as properties and typed headers, as its connector has
 * encoded it. The engine keeps it with the message and never reads it. The array is shared.
 *
 * @param format a short ASCII name for the encoding. A connector ignores formats that it does not
 *     know, so a message can come in from one kind of broker and go out to another
 */
@SuppressWarnings("ArrayRecordComponent")
public record WireForm(String format, byte[] bytes) {
  public static final int MOST_BYTES = 256 * 1024;

  /** The bytes that it takes in the store: the format, a separator and the rest. */
  public static int size(@Nullable WireForm form) {
    return form == null ? 0 : form.format.length() + 1 + form.bytes.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WireForm that
        && format.equals(that.format)
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return 31 * format.hashCode() + Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return bytes.length + " bytes of " + format;
  }
}
