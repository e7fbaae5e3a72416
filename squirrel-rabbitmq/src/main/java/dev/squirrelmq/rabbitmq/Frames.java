package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.Frame;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** Reads and makes the client's frames. It has made their fields private in newer versions. */
final class Frames {
  private static final int BODY_SIZE_OFFSET = 4;
  private static final int PROPERTIES_OFFSET = 12;
  private static final int BASIC_CLASS = 60;

  /** The bytes of a header frame that are not its properties. */
  static final int HEADER_OVERHEAD = PROPERTIES_OFFSET + 8;

  private static final VarHandle TYPE = field("type");
  private static final VarHandle CHANNEL = field("channel");

  private Frames() {}

  static int type(Frame frame) {
    return (int) TYPE.get(frame);
  }

  static long bodySize(Frame header) {
    return ByteBuffer.wrap(header.getPayload()).getLong(BODY_SIZE_OFFSET);
  }

  static RawProperties properties(Frame header) {
    return RawProperties.read(ByteBuffer.wrap(header.getPayload()).position(PROPERTIES_OFFSET));
  }

  /** A content header in place of another. */
  static Frame header(Frame replaced, long bodySize, byte[] properties) throws IOException {
    ByteBuffer payload = ByteBuffer.allocate(PROPERTIES_OFFSET + properties.length);
    payload.putShort((short) BASIC_CLASS).putShort((short) 0).putLong(bodySize).put(properties);
    return onChannelOf(replaced, AMQP.FRAME_HEADER, payload.array());
  }

  static Frame bodyPart(Frame header, byte[] part) throws IOException {
    return onChannelOf(header, AMQP.FRAME_BODY, part);
  }

  private static Frame onChannelOf(Frame other, int type, byte[] payload) throws IOException {
    Frame frame = new Frame(type, (int) CHANNEL.get(other));
    frame.getOutputStream().write(payload);
    return frame;
  }

  private static VarHandle field(String name) {
    try {
      return MethodHandles.privateLookupIn(Frame.class, MethodHandles.lookup())
          .findVarHandle(Frame.class, name, int.class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this version of amqp-client is not supported", e);
    }
  }
}
