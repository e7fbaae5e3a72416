package dev.squirrelmq.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import org.junit.jupiter.api.Test;

class EntranceTest {
  private final Entrance entrance = new Entrance();
  private final EmbeddedChannel socket = new EmbeddedChannel(entrance);

  @Test
  void pastTheBoundTheOldestUnfinishedHandshakeIsClosed() {
    entrance.expectHandshakes(2);
    Channel established = accept();
    Channel oldest = accept();
    entrance.handshakeEnded(established);
    accept().close().syncUninterruptibly();
    Channel newer = accept();
    assertThat(oldest.isOpen()).isTrue();

    Channel newest = accept();

    assertThat(oldest.isOpen()).isFalse();
    assertThat(new Channel[] {established, newer, newest}).allMatch(Channel::isOpen);
  }

  @Test
  void closingItStopsListeningAndLeavesConnectionsOpen() {
    Channel connection = accept();

    entrance.close();

    assertThat(socket.isOpen()).isFalse();
    assertThat(connection.isOpen()).isTrue();
  }

  private Channel accept() {
    socket.writeInbound(new EmbeddedChannel());
    return socket.readInbound();
  }
}
