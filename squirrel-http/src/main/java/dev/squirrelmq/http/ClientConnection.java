package dev.squirrelmq.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.vertx.core.http.HttpConnection;
import org.jspecify.annotations.Nullable;

/** One connection, and how long its client may keep the node waiting. Used on its event loop. */
final class ClientConnection {
  private static final long STALL_NANOS = HttpLimits.STALL_TIME.toNanos();
  private static final long NANOS_PER_BYTE = 1_000_000_000L / HttpLimits.SLOWEST_RATE;

  private static final int USUAL_HEAD = 2048;

  /** A byte of parsed headers can take this many times the memory of a byte in a buffer. */
  private static final int PARSED_WEIGHT = 16;

  private final HttpConnection connection;
  private final ChannelHandlerContext channel;
  private final ClientConnections all;
  private final Runnable closing = this::close;
  private @Nullable Runnable onTimeout = closing;
  private long deadline = System.nanoTime() + HttpLimits.IDLE_TIME.toNanos();
  private boolean inHead;
  private int largestHead;
  private int begun;
  private int finished;

  ClientConnection(HttpConnection connection, Channel socket, ClientConnections all) {
    this.connection = connection;
    this.all = all;
    // Vert.x shows nothing of a request before its headers are complete; Netty does.
    HeadWatch watch = new HeadWatch();
    ChannelPipeline pipeline = socket.pipeline();
    pipeline.addBefore(pipeline.context(HttpRequestDecoder.class).name(), null, watch);
    this.channel = pipeline.context(watch);
  }

  HttpConnection connection() {
    return connection;
  }

  void requestBegan() {
    begun++;
    inHead = false;
    all.headEnded(this);
    waitForNode();
  }

  void headWas(int bytes) {
    largestHead = Math.max(largestHead, bytes);
  }

  /** Keeps the connection from being closed to make room, until the request is finished. */
  void authenticated() {
    all.markInUse(this);
  }

  void requestFinished() {
    if (++finished == begun) {
      onTimeout = closing;
      deadline = System.nanoTime() + HttpLimits.IDLE_TIME.toNanos();
      markExpendable();
    }
  }

  /** The request has been answered, and the rest of its body is being thrown away. */
  void onlyDraining() {
    waitForClient();
    markExpendable();
  }

  void waitForNode() {
    onTimeout = null;
  }

  void waitForClient() {
    waitForClient(closing);
  }

  void waitForClient(Runnable whenStalled) {
    onTimeout = whenStalled;
    deadline = System.nanoTime() + STALL_NANOS;
  }

  /** Each byte moves the deadline back, but never to more than the stall time from now. */
  void moved(int bytes) {
    long left = deadline - System.nanoTime();
    deadline += Math.min(bytes * NANOS_PER_BYTE, STALL_NANOS - left);
  }

  boolean isOverdue(long now) {
    return onTimeout != null && now - deadline > 0;
  }

  void timeOut() {
    if (onTimeout != null) {
      onTimeout.run();
    }
  }

  /** Closes at once. Vert.x would first wait for a client that reads nothing to take the rest. */
  void close() {
    all.forget(this);
    channel.close().addListener(closed -> {});
  }

  /** Frees the headers now, because the event loop may close thousands before it cleans up. */
  void closeAndDropHeaders() {
    close();
    if (channel.pipeline().get(HttpRequestDecoder.class) != null) {
      channel.pipeline().remove(HttpRequestDecoder.class);
    }
  }

  /** Leaves the closing to the client: data that is unread at a close would reset the reply. */
  void endOutput() {
    waitForClient();
    ((DuplexChannel) channel.channel()).shutdownOutput().addListener(ended -> {});
  }

  /** The decoder keeps a buffer as long as the longest line that it has seen. */
  private void markExpendable() {
    all.markExpendable(this);
    if (largestHead > USUAL_HEAD) {
      all.headGrew(this, largestHead / PARSED_WEIGHT);
    }
  }

  private final class HeadWatch extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      int bytes = message instanceof ByteBuf buffer ? buffer.readableBytes() : 0;
      int before = finished;
      context.fireChannelRead(message);
      if (begun == before) {
        if (!inHead) {
          inHead = true;
          waitForClient();
        }
        all.headGrew(ClientConnection.this, bytes);
      }
    }
  }
}
