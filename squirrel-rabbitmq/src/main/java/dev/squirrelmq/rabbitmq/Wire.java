package dev.squirrelmq.rabbitmq;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.FrameHandler;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between the client and one connection's frames, for what the client cannot do.
 *
 * <ul>
 *   <li>Properties pass as {@link RawProperties} in both directions, while the client sees none.
 *   <li>A body that is too large passes through a {@link Spool}, while the client sees an empty
 *       one.
 *   <li>Publishes that follow each other share one flush of the socket.
 * </ul>
 *
 * <p>It is a proxy because {@link FrameHandler} differs between the client's versions, and in
 * merged mode the application chooses the version.
 */
final class Wire {
  private static final Logger log = LoggerFactory.getLogger(Wire.class);

  /** Fits into the smallest frame that a broker may ask for. */
  private static final int PART_BYTES = AMQP.FRAME_MIN_SIZE - 8;

  private static final byte[] NO_PROPERTIES = new RawProperties().bytes();

  private final FrameHandler socket;
  private final int maxBodySize;
  private final AtomicReference<@Nullable Spool> received = new AtomicReference<>();
  private @Nullable Frame heldHeader;
  private volatile RawProperties receivedProperties = new RawProperties();

  // The publishing thread alone writes these, and other threads only find that they are not it.
  private @Nullable Thread publishing;
  private @Nullable Outgoing sending;
  private byte[] sendingProperties = NO_PROPERTIES;
  private @Nullable Call owedFlush;

  @SuppressWarnings("ArrayRecordComponent")
  private record Call(Method method, @Nullable Object @Nullable [] arguments) {}

  Wire(FrameHandler socket, int maxBodySize) {
    this.socket = socket;
    this.maxBodySize = maxBodySize;
  }

  FrameHandler forClient() {
    return (FrameHandler)
        Proxy.newProxyInstance(
            FrameHandler.class.getClassLoader(),
            new Class<?>[] {FrameHandler.class},
            (proxy, method, arguments) -> intercept(new Call(method, arguments)));
  }

  /** The body of the message that the reading thread is handling, if it was too large. */
  @Nullable Spool takeSpool() {
    return received.getAndSet(null);
  }

  /** The properties of the message that the reading thread is handling. */
  RawProperties properties() {
    return receivedProperties;
  }

  /**
   * The message may stay in the socket's buffer until {@link #flush}.
   *
   * @param properties the message's, encoded
   */
  void publish(Channel channel, Outgoing message, byte[] properties) throws IOException {
    publishing = Thread.currentThread();
    sending = message;
    sendingProperties = properties;
    try {
      channel.basicPublish(
          message.to().exchange(), message.routingKey(), true, null, message.body().bytes());
    } finally {
      publishing = null;
      sending = null;
    }
  }

  void flush() throws IOException {
    Call owed = owedFlush;
    owedFlush = null;
    if (owed != null) {
      pass(owed);
    }
  }

  private @Nullable Object intercept(Call call) throws IOException {
    String name = call.method().getName();
    boolean inPublish = Thread.currentThread().equals(publishing);
    if (name.equals("readFrame")) {
      Frame frame = socket.readFrame();
      return frame == null ? null : receive(frame);
    } else if (inPublish && name.equals("flush")) {
      owedFlush = call;
      return null;
    } else if (inPublish && sending != null && name.equals("writeFrame")) {
      send((Frame) requireNonNull(requireNonNull(call.arguments())[0]), sending);
      return null;
    } else if (name.equals("setFrameMax")) {
      // The broker adds headers, such as x-death, and then exceeds frame_max itself. The client
      // would drop the connection, and get the same message on the next one for ever.
      return pass(new Call(call.method(), new Object[] {Integer.MAX_VALUE}));
    } else if (name.equals("close")) {
      Spool.discard(takeSpool());
    }
    return pass(call);
  }

  /** A heartbeat stands in for each frame that is kept from the client. */
  private Frame receive(Frame frame) throws IOException {
    int type = Frames.type(frame);
    Frame header = heldHeader;
    if (type == AMQP.FRAME_HEADER) {
      Spool.discard(takeSpool());
      receivedProperties = Frames.properties(frame);
      if (Frames.bodySize(frame) <= maxBodySize) {
        return Frames.header(frame, Frames.bodySize(frame), NO_PROPERTIES);
      }
      heldHeader = frame;
    } else if (type != AMQP.FRAME_BODY || header == null) {
      return frame;
    } else if (spool(header, frame)) {
      heldHeader = null;
      return Frames.header(header, 0, NO_PROPERTIES);
    }
    return new Frame(AMQP.FRAME_HEARTBEAT, 0);
  }

  private boolean spool(Frame header, Frame part) throws IOException {
    try {
      Spool spool = received.get();
      if (spool == null) {
        spool = new Spool(Frames.bodySize(header));
        received.set(spool);
      }
      return spool.append(part.getPayload());
    } catch (IOException e) {
      log.warn("A large message waits in RabbitMQ for want of a temporary file: {}", e.toString());
      throw e;
    }
  }

  private void send(Frame frame, Outgoing message) throws IOException {
    if (Frames.type(frame) != AMQP.FRAME_HEADER) {
      socket.writeFrame(frame);
      return;
    }
    socket.writeFrame(Frames.header(frame, message.size(), sendingProperties));
    Spool body = message.spool();
    for (long at = 0; body != null && at < body.size(); at += PART_BYTES) {
      socket.writeFrame(Frames.bodyPart(frame, body.read(at, PART_BYTES)));
    }
  }

  private @Nullable Object pass(Call call) throws IOException {
    try {
      return call.method().invoke(socket, call.arguments());
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("an interface's methods are public", e);
    }
  }
}
