package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.AMQP;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;

/** A frame of AMQP 0-9-1: a type, a channel, the payload's size, the payload, and an end mark. */
@SuppressWarnings("ArrayRecordComponent")
record AmqpFrame(int type, int channel, byte[] payload) {
  /** The bytes before the payload. */
  static final int PREFIX_BYTES = 7;

  /** The bytes of a frame that are not its payload. */
  static final int OVERHEAD = PREFIX_BYTES + 1;

  private static final int BODY_SIZE_OFFSET = 4;
  private static final int PROPERTIES_OFFSET = 12;
  private static final int BASIC_CLASS = 60;

  /** The bytes of a content header frame that are not its properties. */
  static final int HEADER_OVERHEAD = OVERHEAD + PROPERTIES_OFFSET;

  static final AmqpFrame HEARTBEAT = new AmqpFrame(AMQP.FRAME_HEARTBEAT, 0, new byte[0]);

  static AmqpFrame contentHeader(int channel, long bodySize, byte[] properties) {
    ByteBuffer payload = ByteBuffer.allocate(PROPERTIES_OFFSET + properties.length);
    payload.putShort((short) BASIC_CLASS).putShort((short) 0).putLong(bodySize).put(properties);
    return new AmqpFrame(AMQP.FRAME_HEADER, channel, payload.array());
  }

  /** A read timeout passes only between two frames, where the client takes it for silence. */
  static AmqpFrame read(DataInputStream in) throws IOException {
    int type = in.readUnsignedByte();
    if (type < AMQP.FRAME_METHOD || type > AMQP.FRAME_HEARTBEAT) {
      throw new IOException("the server does not speak AMQP 0-9-1");
    }
    try {
      int channel = in.readUnsignedShort();
      int size = in.readInt();
      // Unlike readFully, this takes memory only for bytes that really arrive.
      byte[] payload = in.readNBytes(Math.max(0, size));
      if (in.readUnsignedByte() != AMQP.FRAME_END || size < 0) {
        throw new IOException("the broker has sent a malformed frame");
      }
      return new AmqpFrame(type, channel, payload);
    } catch (SocketTimeoutException e) {
      throw new IOException("the broker fell silent in the middle of a frame", e);
    }
  }

  ByteBuffer encode() {
    return ByteBuffer.allocate(OVERHEAD + payload.length)
        .put((byte) type)
        .putShort((short) channel)
        .putInt(payload.length)
        .put(payload)
        .put((byte) AMQP.FRAME_END)
        .flip();
  }

  /** For a content header. */
  long bodySize() {
    return ByteBuffer.wrap(payload).getLong(BODY_SIZE_OFFSET);
  }

  /** For a content header. */
  RawProperties properties() {
    return RawProperties.read(ByteBuffer.wrap(payload).position(PROPERTIES_OFFSET));
  }
}
