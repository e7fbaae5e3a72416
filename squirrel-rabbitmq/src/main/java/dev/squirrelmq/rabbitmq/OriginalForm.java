package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.engine.spi.connector.WireForm;
import java.nio.ByteBuffer;

/**
 * What the store keeps of an AMQP message beside its body: the routing key as a short string, then
 * the flags and properties of the content header. Stored messages have this layout, so another
 * layout needs another format name.
 */
record OriginalForm(String routingKey, RawProperties properties) {
  static final String FORMAT = "amqp-0-9-1";

  static OriginalForm read(WireForm form) {
    ByteBuffer bytes = ByteBuffer.wrap(form.bytes());
    byte[] key = Field.take(bytes, Byte.toUnsignedInt(bytes.get()));
    return new OriginalForm(new String(key, UTF_8), RawProperties.read(bytes));
  }

  WireForm write() {
    byte[] key = routingKey.getBytes(UTF_8);
    byte[] rest = properties.bytes();
    return new WireForm(
        FORMAT,
        ByteBuffer.allocate(1 + key.length + rest.length)
            .put((byte) key.length)
            .put(key)
            .put(rest)
            .array());
  }
}
