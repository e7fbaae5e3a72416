package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.engine.spi.connector.ByteText;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A message's properties and headers, with the bytes that they have on the wire. The client's own
 * class changes what it reads: it garbles ids that are not text, overflows large timestamps and
 * widens unsigned numbers.
 */
final class RawProperties {
  static final int LONGEST_TEXT = 255;

  /** In the order of the wire. Each has one bit of the flags, from the highest down. */
  enum Property {
    CONTENT_TYPE(0x8000),
    CONTENT_ENCODING(0x4000),
    HEADERS(0x2000),
    DELIVERY_MODE(0x1000),
    PRIORITY(0x800),
    CORRELATION_ID(0x400),
    REPLY_TO(0x200),
    EXPIRATION(0x100),
    MESSAGE_ID(0x80),
    TIMESTAMP(0x40),
    TYPE(0x20),
    USER_ID(0x10),
    APP_ID(0x8),
    CLUSTER_ID(0x4);

    private final int flag;

    Property(int flag) {
      this.flag = flag;
    }

    private boolean isNumber() {
      return this == DELIVERY_MODE || this == PRIORITY || this == TIMESTAMP;
    }
  }

  private final Map<Property, byte[]> values = new EnumMap<>(Property.class);
  private final List<Field> headers = new ArrayList<>();

  /** Reads the flags and the properties of a content header. */
  static RawProperties read(ByteBuffer from) {
    RawProperties properties = new RawProperties();
    int flags = from.getShort();
    for (Property property : Property.values()) {
      if ((flags & property.flag) == 0) {
        continue;
      }
      int size =
          switch (property) {
            case HEADERS -> from.getInt();
            case DELIVERY_MODE, PRIORITY -> 1;
            case TIMESTAMP -> Long.BYTES;
            default -> Byte.toUnsignedInt(from.get());
          };
      byte[] value = Field.take(from, size);
      if (property == Property.HEADERS) {
        properties.headers.addAll(Field.split(ByteBuffer.wrap(value)));
      } else {
        properties.values.put(property, value);
      }
    }
    return properties;
  }

  byte[] bytes() {
    int flags = 0;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(new byte[Short.BYTES]);
    for (Property property : Property.values()) {
      byte[] value = values.get(property);
      if (property == Property.HEADERS && !headers.isEmpty()) {
        flags |= property.flag;
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(headerBytes()).array());
        headers.forEach(header -> out.writeBytes(header.bytes()));
      } else if (value != null) {
        flags |= property.flag;
        if (!property.isNumber()) {
          out.write(value.length);
        }
        out.writeBytes(value);
      }
    }
    return ByteBuffer.wrap(out.toByteArray()).putShort((short) flags).array();
  }

  RawProperties copy() {
    RawProperties copy = new RawProperties();
    copy.values.putAll(values);
    copy.headers.addAll(headers);
    return copy;
  }

  /** As readable text; null if the message does not have it. */
  @Nullable String get(Property property) {
    byte[] value = values.get(property);
    if (value == null) {
      return null;
    } else if (!property.isNumber()) {
      return ByteText.line(value);
    }
    return Long.toUnsignedString(
        value.length == 1 ? Byte.toUnsignedLong(value[0]) : ByteBuffer.wrap(value).getLong());
  }

  /** Does nothing if the text is too long for a property. */
  void set(Property property, String text) {
    byte[] value = text.getBytes(UTF_8);
    if (value.length <= LONGEST_TEXT) {
      values.put(property, value);
    }
  }

  void set(Property property, long number) {
    values.put(
        property,
        property == Property.TIMESTAMP
            ? ByteBuffer.allocate(Long.BYTES).putLong(number).array()
            : new byte[] {(byte) number});
  }

  void remove(Property property) {
    values.remove(property);
  }

  List<Field> headers() {
    return List.copyOf(headers);
  }

  /** The value of the first header with exactly this name. */
  @Nullable Object header(String name) {
    for (Field header : headers) {
      if (header.name().equals(name)) {
        return header.value();
      }
    }
    return null;
  }

  int headerBytes() {
    return headers.stream().mapToInt(header -> header.bytes().length).sum();
  }

  /** Replaces the headers of exactly this name. */
  void put(Field header) {
    removeHeaders(header.name()::equals);
    headers.add(header);
  }

  void removeHeaders(Predicate<String> names) {
    headers.removeIf(header -> names.test(header.name()));
  }
}
