package dev.squirrelmq.amqp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Random properties of every kind that RabbitMQ takes, also those that the Java client cannot
 * write.
 */
final class RawMessage extends AMQP.BasicProperties {
  private static final List<String> NAMES =
      List.of(
          "$.host.id",
          "cloudEvents:type",
          "Order Id",
          "http://example.com/a?b",
          "订单",
          "a",
          "A",
          "line\nbreak",
          "nul\0",
          "",
          "n".repeat(255),
          "__TypeId__",
          "amqp-type",
          "traceparent",
          "x-custom");
  private static final String TYPES = "tbBsuIilfdDTSxVAF";

  private final Random random;
  private final ByteArrayOutputStream properties = new ByteArrayOutputStream();
  private int flags;

  RawMessage(Random random) {
    this.random = random;
    maybe(15, shortString(id()));
    maybe(14, shortString(id()));
    maybe(13, sized(table(0)));
    flags |= 1 << 12;
    properties.write(2);
    maybe(11, bytes(1));
    maybe(10, shortString(id()));
    maybe(9, shortString(id()));
    maybe(8, shortString("3600000".getBytes(UTF_8)));
    maybe(7, shortString(id()));
    maybe(6, ByteBuffer.allocate(8).putLong(random.nextLong() >>> random.nextInt(1, 40)).array());
    maybe(5, shortString(id()));
    maybe(4, shortString("guest".getBytes(UTF_8)));
    maybe(3, shortString(id()));
  }

  /**
   * Cuts a content header into its properties and headers, without Squirrel's own headers. It is
   * written apart from the code under test, and in ISO 8859-1, where each byte is one character.
   */
  static List<String> parts(byte[] contentHeader) {
    ByteBuffer in = ByteBuffer.wrap(contentHeader).position(12);
    int flags = in.getShort();
    List<String> parts = new ArrayList<>();
    for (int bit = 15; bit >= 2; bit--) {
      if ((flags & 1 << bit) != 0 && bit != 13) {
        parts.add(
            bit + "=" + next(in, bit == 6 ? 8 : bit == 11 || bit == 12 ? 1 : in.get() & 0xff));
      } else if ((flags & 1 << bit) != 0) {
        int size = in.getInt();
        for (int end = in.position() + size; in.position() < end; ) {
          String name = next(in, in.get() & 0xff);
          char type = (char) in.get();
          String value = next(in, fixedSize(type) < 0 ? in.getInt() : fixedSize(type));
          if (!name.startsWith("squirrel-")) {
            parts.add(name + ":" + type + value);
          }
        }
      }
    }
    return parts;
  }

  @Override
  public Frame toFrame(int channel, long bodySize) throws IOException {
    Frame frame = new Frame(AMQP.FRAME_HEADER, channel);
    var out = frame.getOutputStream();
    out.writeInt(getClassId() << 16);
    out.writeLong(bodySize);
    out.writeShort(flags);
    properties.writeTo(out);
    return frame;
  }

  private static String next(ByteBuffer in, int size) {
    byte[] bytes = new byte[size];
    in.get(bytes);
    return new String(bytes, ISO_8859_1);
  }

  private static int fixedSize(char type) {
    return new int[] {1, 1, 1, 2, 2, 4, 4, 8, 4, 8, 5, 8, -1, -1, 0, -1, -1}[TYPES.indexOf(type)];
  }

  private void maybe(int bit, byte[] value) {
    if (random.nextInt(4) > 0) {
      flags |= 1 << bit;
      properties.writeBytes(value);
    }
  }

  private byte[] id() {
    return random.nextBoolean()
        ? bytes(random.nextInt(256))
        : ("biz-请" + random.nextInt(4)).getBytes(UTF_8);
  }

  private byte[] table(int depth) {
    var out = new ByteArrayOutputStream();
    for (String name : NAMES) {
      if (random.nextInt(2 + 4 * depth) == 0) {
        out.writeBytes(shortString(name.getBytes(UTF_8)));
        out.writeBytes(value(depth));
      }
    }
    return out.toByteArray();
  }

  private byte[] value(int depth) {
    char type = TYPES.charAt(random.nextInt(depth < 3 ? TYPES.length() : TYPES.indexOf('A')));
    var out = new ByteArrayOutputStream();
    out.write(type);
    out.writeBytes(
        switch (type) {
          case 't' -> new byte[] {(byte) random.nextInt(2)};
          case 'f' -> ByteBuffer.allocate(4).putFloat(random.nextFloat() * 1e12f).array();
          case 'd' -> ByteBuffer.allocate(8).putDouble(random.nextGaussian() * 1e12).array();
          case 'S', 'x' -> sized(depth == 0 && random.nextInt(20) == 0 ? bytes(20_000) : id());
          case 'F' -> sized(table(depth + 1));
          case 'A' -> {
            var items = new ByteArrayOutputStream();
            IntStream.range(0, random.nextInt(4)).forEach(i -> items.writeBytes(value(depth + 1)));
            yield sized(items.toByteArray());
          }
          default -> bytes(fixedSize(type));
        });
    return out.toByteArray();
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  private static byte[] shortString(byte[] bytes) {
    return ByteBuffer.allocate(1 + bytes.length).put((byte) bytes.length).put(bytes).array();
  }

  private static byte[] sized(byte[] bytes) {
    return ByteBuffer.allocate(4 + bytes.length).putInt(bytes.length).put(bytes).array();
  }
}
