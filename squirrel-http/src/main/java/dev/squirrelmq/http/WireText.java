package dev.squirrelmq.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Rules;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;

/** Text in URLs and headers, where the server sees each byte as one character. */
final class WireText {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private WireText() {}

  /** Reads UTF-8 that may be percent-encoded. A plus is a plus. */
  static String decode(String field, String raw) {
    return read(field, raw, true);
  }

  /** Reads UTF-8 in which a percent sign means nothing. */
  static String utf8(String field, String raw) {
    return read(field, raw, false);
  }

  static String encode(String text) {
    StringBuilder encoded = new StringBuilder();
    for (byte b : text.getBytes(UTF_8)) {
      if (b >= ' ' && b <= '~' && b != '%') {
        encoded.append((char) b);
      } else {
        HEX.toHexDigits(encoded.append('%'), b);
      }
    }
    return encoded.toString();
  }

  /** The content of a quoted string, or else the value as it is. */
  static String unquote(String value) {
    return value.length() >= 2 && value.startsWith("\"") && value.endsWith("\"")
        ? value.substring(1, value.length() - 1).replaceAll("\\\\(.)", "$1")
        : value;
  }

  private static String read(String field, String raw, boolean percent) {
    if (isPlain(raw)) {
      return raw;
    }
    ByteBuffer bytes = ByteBuffer.allocate(raw.length());
    int at = 0;
    while (at < raw.length()) {
      if (!percent || raw.charAt(at) != '%') {
        bytes.put((byte) raw.charAt(at++));
      } else if (at + 2 < raw.length()
          && HexFormat.isHexDigit(raw.charAt(at + 1))
          && HexFormat.isHexDigit(raw.charAt(at + 2))) {
        bytes.put((byte) HexFormat.fromHexDigits(raw, at + 1, at + 3));
        at += 3;
      } else {
        throw Rules.broken(field, raw, "must be percent-encoded: write a '%' as %25");
      }
    }
    String text;
    try {
      text = UTF_8.newDecoder().decode(bytes.flip()).toString();
    } catch (CharacterCodingException e) {
      throw Rules.broken(field, raw, "must be UTF-8");
    }
    if (text.indexOf('\0') >= 0) {
      throw Rules.broken(field, raw, "must hold no NUL");
    }
    return text;
  }

  private static boolean isPlain(String raw) {
    for (int i = 0; i < raw.length(); i++) {
      char c = raw.charAt(i);
      if (c < ' ' || c > '~' || c == '%') {
        return false;
      }
    }
    return true;
  }
}
