package dev.squirrelmq.rabbitmq;

import com.rabbitmq.client.AMQP;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The broker's frames, as the client library gets to see them.
 *
 * <ul>
 *   <li>Properties are kept as {@link RawProperties}, and the client sees none. It would change
 *       them, and would drop the connection for headers past {@code frame_max}.
 *   <li>A body that is too large goes into a {@link Spool}, and the client sees an empty body.
 * </ul>
 *
 * <p>A read never goes past the end of a frame, and no bytes are reported as available. So the
 * client cannot read ahead, and what is kept here belongs to the message that it is handling.
 */
final class InboundFrames extends InputStream {
  private static final Logger log = LoggerFactory.getLogger(InboundFrames.class);
  private static final byte[] NO_PROPERTIES = new RawProperties().bytes();

  private final DataInputStream socket;
  private final int maxBodySize;
  private final AtomicReference<@Nullable Spool> spooled = new AtomicReference<>();
  private volatile RawProperties properties = new RawProperties();
  private @Nullable AmqpFrame heldHeader;
  private ByteBuffer unread = ByteBuffer.allocate(0);

  InboundFrames(InputStream socket, int maxBodySize) {
    this.socket = new DataInputStream(new BufferedInputStream(socket));
    this.maxBodySize = maxBodySize;
  }

  /** The body of the message that the reading thread is handling, if it was too large. */
  @Nullable Spool takeSpool() {
    return spooled.getAndSet(null);
  }

  /** The properties of the message that the reading thread is handling. */
  RawProperties properties() {
    return properties;
  }

  @Override
  public int read() throws IOException {
    return Byte.toUnsignedInt(currentFrame().get());
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    ByteBuffer frame = currentFrame();
    int count = Math.min(length, frame.remaining());
    frame.get(into, offset, count);
    return count;
  }

  private ByteBuffer currentFrame() throws IOException {
    if (!unread.hasRemaining()) {
      unread = filter(AmqpFrame.read(socket)).encode();
    }
    return unread;
  }

  /** A heartbeat stands in for each frame that is kept from the client. */
  private AmqpFrame filter(AmqpFrame frame) throws IOException {
    AmqpFrame header = heldHeader;
    if (frame.type() == AMQP.FRAME_HEADER) {
      Spool.discard(takeSpool());
      properties = frame.properties();
      if (frame.bodySize() <= maxBodySize) {
        return AmqpFrame.contentHeader(frame.channel(), frame.bodySize(), NO_PROPERTIES);
      }
      heldHeader = frame;
    } else if (frame.type() != AMQP.FRAME_BODY || header == null) {
      return frame;
    } else if (spool(header, frame)) {
      heldHeader = null;
      return AmqpFrame.contentHeader(header.channel(), 0, NO_PROPERTIES);
    }
    return AmqpFrame.HEARTBEAT;
  }

  /** Returns whether the body is now whole. */
  private boolean spool(AmqpFrame header, AmqpFrame part) throws IOException {
    try {
      Spool spool = spooled.get();
      if (spool == null) {
        spool = new Spool(header.bodySize());
        spooled.set(spool);
      }
      return spool.append(part.payload());
    } catch (IOException e) {
      log.warn("A large message waits in RabbitMQ for want of a temporary file: {}", e.toString());
      throw e;
    }
  }
}
