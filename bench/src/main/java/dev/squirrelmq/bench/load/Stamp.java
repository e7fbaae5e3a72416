package dev.squirrelmq.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import java.util.Random;

/** The message bodies: JSON that carries a sequence number and the time it was due to be sent. */
public final class Stamp {
  /** The size of a usual body. */
  public static final int KILOBYTE = 1024;

  /** The size of a body that only fills a store. */
  public static final int TINY = 48;

  static final String MARK = "stamp@";

  private static final int SEQUENCE_DIGITS = 8;
  private static final int TIME_DIGITS = 16;
  private static final String OPENING =
      "{\"a\":\"" + MARK + "0".repeat(SEQUENCE_DIGITS + TIME_DIGITS);
  private static final byte[] HEX = "0123456789abcdef".getBytes(ISO_8859_1);

  private Stamp() {}

  /** A body whose stamp is still to be written. Its filling does not compress to nothing. */
  public static String blank(int size) {
    var body = new StringBuilder(OPENING);
    new Random(size)
        .ints(size - OPENING.length() - 2L, 'a', 'z' + 1)
        .forEach(body::appendCodePoint);
    return body.append("\"}").toString();
  }

  /** A copy of a blank body with its stamp written. */
  public static byte[] on(String blank, int sequence, long due) {
    byte[] body = blank.getBytes(ISO_8859_1);
    write(body, blank.indexOf(MARK), sequence, due);
    return body;
  }

  static void write(byte[] bytes, int mark, int sequence, long due) {
    int start = mark + MARK.length();
    writeHex(bytes, start, SEQUENCE_DIGITS, sequence);
    writeHex(bytes, start + SEQUENCE_DIGITS, TIME_DIGITS, due);
  }

  static int sequence(String text, int mark) {
    int start = mark + MARK.length();
    return HexFormat.fromHexDigits(text, start, start + SEQUENCE_DIGITS);
  }

  static long due(String text, int mark) {
    int start = mark + MARK.length() + SEQUENCE_DIGITS;
    return HexFormat.fromHexDigitsToLong(text, start, start + TIME_DIGITS);
  }

  private static void writeHex(byte[] bytes, int start, int digits, long value) {
    for (int i = 0; i < digits; i++) {
      bytes[start + digits - 1 - i] = HEX[(int) (value >>> (4 * i)) & 15];
    }
  }
}
