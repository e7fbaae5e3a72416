package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The client library's frames on their way to the broker. The client publishes an empty message,
 * and this stream puts in the real content: {@link RawProperties}, and a body that may be in a
 * {@link Spool}. Publishes that follow each other share one flush of the socket.
 */
final class OutboundFrames extends OutputStream {
  /** The client starts with these bytes, which are no frame. */
  private static final int PROTOCOL_HEADER_BYTES = 8;

  private static final int LARGEST_FRAME = 128 * 1024;
  private static final byte[] NO_BODY = {};

  @SuppressWarnings("ArrayRecordComponent")
  private record Publish(
      Thread thread, Channel channel, OutboundMessage message, byte[] properties) {}

  private final OutputStream socket;
  private final byte[] prefix = new byte[AmqpFrame.PREFIX_BYTES];
  private int prefixLength;
  private int restOfFrame = PROTOCOL_HEADER_BYTES;
  private boolean replaced;
  private volatile @Nullable Publish publishing;

  OutboundFrames(OutputStream socket) {
    this.socket = new BufferedOutputStream(socket);
  }

  /**
   * Publishes, from one thread at a time. The message may stay in the buffer until {@link #flush}.
   *
   * @param properties the message's properties, encoded
   */
  void publish(Channel channel, OutboundMessage message, byte[] properties) throws IOException {
    publishing = new Publish(Thread.currentThread(), channel, message, properties);
    try {
      channel.basicPublish(message.to().exchange(), message.routingKey(), true, null, NO_BODY);
    } finally {
      publishing = null;
    }
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  /** The bytes may begin and end anywhere in a frame. */
  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    int end = offset + length;
    for (int at = offset; at < end; ) {
      if (restOfFrame > 0) {
        int count = Math.min(restOfFrame, end - at);
        if (!replaced) {
          socket.write(bytes, at, count);
        }
        restOfFrame -= count;
        at += count;
      } else {
        prefix[prefixLength++] = bytes[at++];
        if (prefixLength == prefix.length) {
          prefixLength = 0;
          beginFrame();
        }
      }
    }
  }

  @Override
  public void flush() throws IOException {
    Publish publish = publishing;
    if (publish == null || !publish.thread().equals(Thread.currentThread())) {
      socket.flush();
    }
  }

  private void beginFrame() throws IOException {
    ByteBuffer fields = ByteBuffer.wrap(prefix);
    int type = fields.get();
    int channel = Short.toUnsignedInt(fields.getShort());
    restOfFrame = fields.getInt() + 1;
    Publish publish = publishing;
    replaced = false;
    if (publish != null && type == AMQP.FRAME_HEADER) {
      replaced = true;
      writeContent(channel, publish);
    } else {
      socket.write(prefix);
    }
  }

  private void writeContent(int channel, Publish publish) throws IOException {
    OutboundMessage message = publish.message();
    writeFrame(AmqpFrame.contentHeader(channel, message.size(), publish.properties()));
    int frameMax = publish.channel().getConnection().getFrameMax();
    int partBytes =
        (frameMax > 0 ? Math.min(frameMax, LARGEST_FRAME) : LARGEST_FRAME) - AmqpFrame.OVERHEAD;
    Spool spool = message.spool();
    byte[] body = message.body().bytes();
    for (long at = 0; at < message.size(); at += partBytes) {
      byte[] part =
          spool == null
              ? Arrays.copyOfRange(body, (int) at, (int) Math.min(at + partBytes, body.length))
              : spool.read(at, partBytes);
      writeFrame(new AmqpFrame(AMQP.FRAME_BODY, channel, part));
    }
  }

  private void writeFrame(AmqpFrame frame) throws IOException {
    socket.write(frame.encode().array());
  }
}
