package dev.squirrelmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A message's bytes and their content type. The array is shared, not copied: leave it alone. */
public final class Body {
  public static final String JSON = "application/json";
  public static final String TEXT = "text/plain; charset=utf-8";
  public static final String BINARY = "application/octet-stream";

  private final byte[] bytes;
  private final String contentType;

  private Body(byte[] bytes, String contentType) {
    this.bytes = bytes;
    this.contentType = contentType;
  }

  public static Body of(byte[] bytes, String contentType) {
    return new Body(bytes, contentType);
  }

  /** JSON source text, sent as it is. */
  public static Body json(String source) {
    return new Body(source.getBytes(UTF_8), JSON);
  }

  public static Body text(String text) {
    return new Body(text.getBytes(UTF_8), TEXT);
  }

  public byte[] bytes() {
    return bytes;
  }

  public String contentType() {
    return contentType;
  }

  public int size() {
    return bytes.length;
  }

  /** The bytes read as UTF-8. */
  public String asText() {
    return new String(bytes, UTF_8);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Body that
        && contentType.equals(that.contentType)
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return 31 * contentType.hashCode() + Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return bytes.length + " bytes of " + contentType;
  }
}
