package dev.squirrelmq.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The listening socket. It bounds the connections that are still in their TLS handshake, which
 * {@link Connections} has yet to hear of: the oldest makes room for a newcomer.
 */
final class Entrance extends ChannelInboundHandlerAdapter {
  private static final int NO_TLS = 0;

  /** Oldest first. */
  private final Set<Channel> handshakes = new LinkedHashSet<>();

  private volatile int mostHandshakes = NO_TLS;
  private volatile @Nullable Channel socket;

  void expectHandshakes(int most) {
    mostHandshakes = most;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    socket = context.channel();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object accepted) {
    if (mostHandshakes != NO_TLS) {
      Channel channel = (Channel) accepted;
      Channel oldest = handshakeBegan(channel);
      context.fireChannelRead(channel);
      // Only now does it have an event loop to call a listener on.
      channel.closeFuture().addListener(closed -> handshakeEnded(channel));
      if (oldest != null) {
        oldest.close().addListener(closed -> {});
      }
    } else {
      context.fireChannelRead(accepted);
    }
  }

  synchronized void handshakeEnded(Channel channel) {
    handshakes.remove(channel);
  }

  /** Comes before the event loops leave, or a last connection would find none to take it. */
  void close() {
    Channel listening = socket;
    if (listening != null) {
      listening.close().syncUninterruptibly();
    }
  }

  /** Returns the one that has to go, if any. */
  private synchronized @Nullable Channel handshakeBegan(Channel channel) {
    handshakes.add(channel);
    if (handshakes.size() <= mostHandshakes) {
      return null;
    }
    Channel oldest = handshakes.iterator().next();
    handshakes.remove(oldest);
    return oldest;
  }
}
