package dev.squirrelmq.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.vertx.core.net.SocketAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sees each socket that the server accepts, and keeps it until Vert.x reports its connection. With
 * TLS that happens only after the handshake, so this is where unfinished handshakes are bounded.
 */
final class Acceptor extends ChannelInboundHandlerAdapter {
  /** By local and remote address, oldest first. */
  private final Map<List<SocketAddress>, Channel> unclaimed = new LinkedHashMap<>();

  private volatile int mostUnclaimed = Integer.MAX_VALUE;
  private volatile @Nullable Channel socket;

  /** Past this many handshakes, the oldest is closed. */
  void limitHandshakes(int most) {
    mostUnclaimed = most;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    socket = context.channel();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object accepted) {
    Channel channel = (Channel) accepted;
    if (!(channel.localAddress() instanceof InetSocketAddress local
        && channel.remoteAddress() instanceof InetSocketAddress remote)) {
      context.fireChannelRead(channel);
      return;
    }
    List<SocketAddress> ends =
        List.of(SocketAddress.inetSocketAddress(local), SocketAddress.inetSocketAddress(remote));
    Channel oldest = add(ends, channel);
    context.fireChannelRead(channel);
    // Only now does the channel have an event loop to call a listener on.
    channel.closeFuture().addListener(closed -> remove(ends, channel));
    if (oldest != null) {
      oldest.close().addListener(closed -> {});
    }
  }

  /** Hands over the channel between these addresses; null if it has been closed. */
  synchronized @Nullable Channel claim(SocketAddress local, SocketAddress remote) {
    return unclaimed.remove(Arrays.asList(local, remote));
  }

  /** Stops listening. Call it before the event loops stop, or a last connection would find none. */
  void close() {
    Channel listening = socket;
    if (listening != null) {
      listening.close().syncUninterruptibly();
    }
  }

  /** Returns the channel that has to make room, if any. */
  private synchronized @Nullable Channel add(List<SocketAddress> ends, Channel channel) {
    unclaimed.put(ends, channel);
    return unclaimed.size() > mostUnclaimed
        ? unclaimed.remove(unclaimed.keySet().iterator().next())
        : null;
  }

  private synchronized void remove(List<SocketAddress> ends, Channel channel) {
    unclaimed.remove(ends, channel);
  }
}
