package dev.squirrelmq.chaos.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Body;
import java.util.Random;
import java.util.zip.CRC32;

/** Bodies that begin with their message's number, and go on with text or arbitrary bytes. */
final class Payload {
  private static final int DIGITS = 8;
  private static final String TEXT = "{\"n\": 1.10, \"s\": \"\\u0000 松鼠 🐿\"}\r\n\t\0";

  private Payload() {}

  static Body of(int number, Random random) {
    String start = "%08d".formatted(number);
    if (random.nextBoolean()) {
      return Body.text(start + TEXT.repeat(random.nextInt(5)));
    }
    var bytes = new byte[DIGITS + random.nextInt(random.nextInt(500) == 0 ? 50_000 : 200)];
    random.nextBytes(bytes);
    System.arraycopy(start.getBytes(UTF_8), 0, bytes, 0, DIGITS);
    return Body.of(bytes, "application/x-chaos");
  }

  /** The number in a body, or -1 if it is damaged. */
  static int number(Body body) {
    try {
      return Integer.parseInt(new String(body.bytes(), 0, Math.min(DIGITS, body.size()), UTF_8));
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  static long checksum(Body body) {
    var checksum = new CRC32();
    checksum.update(body.contentType().getBytes(UTF_8));
    checksum.update(body.bytes());
    return checksum.getValue();
  }
}
