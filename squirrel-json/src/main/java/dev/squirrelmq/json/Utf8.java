package dev.squirrelmq.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Tells text from other bytes, without holding the text in memory. */
final class Utf8 {
  private Utf8() {}

  static boolean isValid(byte[] bytes) {
    return firstMalformed(bytes) < 0;
  }

  /** Where the bytes stop being UTF-8, or -1. */
  static int firstMalformed(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer window = CharBuffer.allocate(Math.min(bytes.length, 256));
    CoderResult result;
    do {
      result = decoder.decode(in, window.clear(), true);
    } while (result.isOverflow());
    return result.isError() ? in.position() : -1;
  }
}
