package dev.squirrelmq.engine.spi.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Shows a broker's bytes as the text of a header. */
public final class ByteText {
  public static final String BASE64 = "base64:";

  private ByteText() {}

  /** The bytes as they are if they are one line of UTF-8, and else in base64. */
  public static String line(byte[] bytes) {
    String text = utf8(bytes);
    return text == null || text.chars().anyMatch(Character::isISOControl) ? base64(bytes) : text;
  }

  /** Null if the bytes are not UTF-8. */
  public static @Nullable String utf8(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return null;
    }
  }

  public static String base64(byte[] bytes) {
    return BASE64 + Base64.getEncoder().encodeToString(bytes);
  }
}
