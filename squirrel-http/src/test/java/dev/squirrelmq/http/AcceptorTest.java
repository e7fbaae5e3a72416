package dev.squirrelmq.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

class AcceptorTest {
  private static final InetSocketAddress SERVER =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 7420);

  private int lastPort;
  private final Acceptor acceptor = new Acceptor();
  private final EmbeddedChannel socket = new EmbeddedChannel(acceptor);

  @Test
  void pastTheBoundTheOldestUnfinishedHandshakeIsClosed() {
    acceptor.limitHandshakes(2);
    Channel established = accept();
    Channel oldest = accept();
    assertThat(claim(established)).isSameAs(established);
    accept().close().syncUninterruptibly();
    Channel newer = accept();
    assertThat(oldest.isOpen()).isTrue();

    Channel newest = accept();

    assertThat(oldest.isOpen()).isFalse();
    assertThat(new Channel[] {established, newer, newest}).allMatch(Channel::isOpen);
  }

  @Test
  void aChannelThatHasClosedIsForgotten() {
    Channel channel = accept();
    channel.close().syncUninterruptibly();

    assertThat(claim(channel)).isNull();
  }

  @Test
  void closingItStopsListeningAndLeavesConnectionsOpen() {
    Channel connection = accept();

    acceptor.close();

    assertThat(socket.isOpen()).isFalse();
    assertThat(connection.isOpen()).isTrue();
  }

  private Channel accept() {
    InetSocketAddress client = new InetSocketAddress(SERVER.getAddress(), ++lastPort);
    socket.writeInbound(
        new EmbeddedChannel() {
          @Override
          public InetSocketAddress localAddress() {
            return SERVER;
          }

          @Override
          public InetSocketAddress remoteAddress() {
            return client;
          }
        });
    return socket.readInbound();
  }

  private Channel claim(Channel channel) {
    return acceptor.claim(
        SocketAddress.inetSocketAddress(SERVER),
        SocketAddress.inetSocketAddress((InetSocketAddress) channel.remoteAddress()));
  }
}
