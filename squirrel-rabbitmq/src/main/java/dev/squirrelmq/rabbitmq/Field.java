package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.engine.spi.connector.ByteText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry of an AMQP table, such as a header, with the bytes that it has on the wire.
 *
 * @param name as readable text
 * @param bytes the whole entry: the name's length, the name, the value's type and the value
 */
@SuppressWarnings("ArrayRecordComponent")
record Field(String name, byte[] bytes) {
  /** Deeper values travel unchanged but are not read, so that none can overflow the stack. */
  private static final int DEEPEST = 32;

  static Field of(String name, String value) {
    byte[] text = value.getBytes(UTF_8);
    return new Field(name, begin(name, 'S', 4 + text.length).putInt(text.length).put(text).array());
  }

  static Field of(String name, int value) {
    return new Field(name, begin(name, 'I', 4).putInt(value).array());
  }

  static Field of(String name, boolean value) {
    return new Field(name, begin(name, 't', 1).put((byte) (value ? 1 : 0)).array());
  }

  static List<Field> split(ByteBuffer table) {
    List<Field> fields = new ArrayList<>();
    while (table.hasRemaining()) {
      int start = table.position();
      String name = ByteText.line(take(table, Byte.toUnsignedInt(table.get())));
      content(table.get(), table);
      int size = table.position() - start;
      fields.add(new Field(name, take(table.position(start), size)));
    }
    return fields;
  }

  static byte[] take(ByteBuffer from, int size) {
    byte[] bytes = new byte[size];
    from.get(bytes);
    return bytes;
  }

  /**
   * A string, number, boolean, instant, list or map; bytes if they are not UTF-8 or not a string.
   */
  @Nullable Object value() {
    return read(ByteBuffer.wrap(bytes).position(1 + Byte.toUnsignedInt(bytes[0])), 0);
  }

  private static ByteBuffer begin(String name, char type, int valueSize) {
    byte[] text = name.getBytes(UTF_8);
    return ByteBuffer.allocate(text.length + 2 + valueSize)
        .put((byte) text.length)
        .put(text)
        .put((byte) type);
  }

  /** Moves past one value, and gives its bytes without their length. The types are RabbitMQ's. */
  private static ByteBuffer content(byte type, ByteBuffer from) {
    int size =
        switch (type) {
          case 'V' -> 0;
          case 't', 'b', 'B' -> 1;
          case 's', 'u' -> 2;
          case 'I', 'i', 'f' -> 4;
          case 'D' -> 5;
          case 'l', 'L', 'd', 'T' -> 8;
          case 'S', 'x', 'A', 'F' -> from.getInt();
          default -> throw new IllegalArgumentException("a header has the unknown type " + type);
        };
    ByteBuffer content = from.slice(from.position(), size);
    from.position(from.position() + size);
    return content;
  }

  private static @Nullable Object read(ByteBuffer from, int depth) {
    byte type = from.get();
    ByteBuffer value = content(type, from);
    return switch (type) {
      case 't' -> value.get() != 0;
      case 'b' -> value.get();
      case 'B' -> Byte.toUnsignedInt(value.get());
      case 's' -> value.getShort();
      case 'u' -> Short.toUnsignedInt(value.getShort());
      case 'I' -> value.getInt();
      case 'i' -> Integer.toUnsignedLong(value.getInt());
      case 'l', 'L' -> value.getLong();
      case 'f' -> value.getFloat();
      case 'd' -> value.getDouble();
      case 'D' -> BigDecimal.valueOf(value.getInt(1), Byte.toUnsignedInt(value.get(0)));
      case 'T' -> time(value.getLong());
      case 'S' -> string(take(value, value.remaining()));
      case 'x' -> take(value, value.remaining());
      case 'A' -> depth == DEEPEST ? "…" : list(value, depth + 1);
      case 'F' -> depth == DEEPEST ? "…" : table(value, depth + 1);
      default -> null;
    };
  }

  private static Object string(byte[] bytes) {
    String text = ByteText.utf8(bytes);
    return text == null ? bytes : text;
  }

  /** Some clients write milliseconds or nanoseconds, which as seconds make no sensible date. */
  private static Object time(long seconds) {
    long year10000 = 253_402_300_800L;
    return seconds >= 0 && seconds < year10000
        ? Instant.ofEpochSecond(seconds)
        : new BigInteger(Long.toUnsignedString(seconds));
  }

  private static List<@Nullable Object> list(ByteBuffer items, int depth) {
    List<@Nullable Object> list = new ArrayList<>();
    while (items.hasRemaining()) {
      list.add(read(items, depth));
    }
    return list;
  }

  private static Map<String, @Nullable Object> table(ByteBuffer entries, int depth) {
    Map<String, @Nullable Object> table = new LinkedHashMap<>();
    while (entries.hasRemaining()) {
      table.put(
          ByteText.line(take(entries, Byte.toUnsignedInt(entries.get()))), read(entries, depth));
    }
    return table;
  }
}
