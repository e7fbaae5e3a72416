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
  private static final VarHandle TYPE = field("type");
  private static final VarHandle CHANNEL = field("channel");

  private Frames() {}

  static int type(Frame frame) {
    return (int) TYPE.get(frame);
  }

  static long bodySize(Frame header) {
    return ByteBuffer.wrap(header.getPayload()).getLong(BODY_SIZE_OFFSET);
  }

  static Frame withBodySize(Frame header, long size) throws IOException {
    ByteBuffer payload = ByteBuffer.wrap(header.getPayload()).putLong(BODY_SIZE_OFFSET, size);
    return onChannelOf(header, AMQP.FRAME_HEADER, payload.array());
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
