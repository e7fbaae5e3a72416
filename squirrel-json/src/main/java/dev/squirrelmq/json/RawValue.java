package dev.squirrelmq.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.SquirrelException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One well-formed JSON value, as it stands in its source text. */
final class RawValue {
  private final byte[] source;
  private final int start;
  private final int end;

  RawValue(byte[] source, int start, int end) {
    this.source = source;
    this.start = start;
    this.end = end;
  }

  static boolean isWhiteSpace(byte b) {
    return b == ' ' || b == '\n' || b == '\r' || b == '\t';
  }

  /** Treats JSON's null as an absent field. */
  static @Nullable RawValue unlessNull(@Nullable RawValue value) {
    return value == null || value.isNull() ? null : value;
  }

  boolean isNull() {
    return source[start] == 'n';
  }

  byte[] bytes() {
    return Arrays.copyOfRange(source, start, end);
  }

  /**
   * A string's content in UTF-8. It goes from bytes to bytes because a body may have 15 MiB, and
   * the way through Java's strings takes five times that.
   */
  byte[] text(String field) {
    if (source[start] != '"') {
      throw new SquirrelException.Invalid(field + " must be a string");
    }
    ByteBuffer text = ByteBuffer.allocate(end - start - 2);
    int at = start + 1;
    while (at < end - 1) {
      int plain = at;
      while (at < end - 1 && source[at] != '\\') {
        at++;
      }
      text.put(source, plain, at - plain);
      if (at < end - 1) {
        at = unescape(field, at, text);
      }
    }
    return text.hasRemaining() ? Arrays.copyOf(text.array(), text.position()) : text.array();
  }

  byte[] base64(String field) {
    try {
      return Base64.getDecoder().decode(text(field));
    } catch (IllegalArgumentException e) {
      throw new SquirrelException.Invalid(field + " must be base64, with + and / and no spaces");
    }
  }

  /** Writes what the escape here stands for, and returns the position after it. */
  private int unescape(String field, int at, ByteBuffer text) {
    byte kind = source[at + 1];
    if (kind != 'u') {
      int control = "btnfr".indexOf(kind);
      text.put(control < 0 ? kind : (byte) "\b\t\n\f\r".charAt(control));
      return at + 2;
    }
    char unit = unit(at);
    if (!Character.isSurrogate(unit)) {
      text.put(String.valueOf(unit).getBytes(UTF_8));
      return at + 6;
    }
    boolean paired =
        source[at + 6] == '\\'
            && source[at + 7] == 'u'
            && Character.isSurrogatePair(unit, unit(at + 6));
    if (!paired) {
      throw new SquirrelException.Invalid(
          field + " holds half a surrogate pair, which is not text");
    }
    text.put(new String(new char[] {unit, unit(at + 6)}).getBytes(UTF_8));
    return at + 12;
  }

  private char unit(int escape) {
    return (char) HexFormat.fromHexDigits(new String(source, escape + 2, 4, UTF_8));
  }
}
