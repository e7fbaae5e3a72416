package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Makes any text fit into an HTTP header, as percent-encoded UTF-8. */
enum PercentEncoding {
  /** For {@code Squirrel-*} headers. */
  SQUIRREL {
    @Override
    boolean keeps(int c, boolean atEdge) {
      // HTTP trims the spaces around a value.
      return c == ' ' ? !atEdge : isVisible(c);
    }
  },
  /** For a value in a list that commas divide. */
  LIST_ITEM {
    @Override
    boolean keeps(int c, boolean atEdge) {
      return c != ',' && SQUIRREL.keeps(c, atEdge);
    }
  },
  /** For a header's name, which HTTP limits to the characters of a token. */
  NAME {
    @Override
    boolean keeps(int c, boolean atEdge) {
      return isVisible(c) && "\"(),/:;<=>?@[\\]{}".indexOf(c) < 0;
    }
  },
  CLOUD_EVENTS {
    @Override
    boolean keeps(int c, boolean atEdge) {
      return c != '"' && isVisible(c);
    }
  };

  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  abstract boolean keeps(int c, boolean atEdge);

  String encode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!keeps(text.charAt(i), i == 0 || i == text.length() - 1)) {
        return escape(text.getBytes(UTF_8));
      }
    }
    return text;
  }

  private String escape(byte[] bytes) {
    StringBuilder escaped = new StringBuilder(3 * bytes.length);
    for (int i = 0; i < bytes.length; i++) {
      if (keeps(bytes[i], i == 0 || i == bytes.length - 1)) {
        escaped.append((char) bytes[i]);
      } else {
        escaped.append('%').append(HEX.toHexDigits(bytes[i]));
      }
    }
    return escaped.toString();
  }

  private static boolean isVisible(int c) {
    return c > ' ' && c < 0x7f && c != '%';
  }
}
