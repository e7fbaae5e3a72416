package dev.squirrelmq.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.DatagramChannel;
import io.vertx.core.net.TcpConfig;
import io.vertx.core.spi.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Vert.x's NIO transport, with an {@link Acceptor} on the listening socket. Vert.x's API shows
 * nothing of a connection before its handshake, or of a request before its last header, and the
 * node must bound both. The transport SPI is the public way to Netty's channels.
 */
final class AcceptorTransport implements io.vertx.core.transport.Transport, Transport {
  private final Transport nio = NIO.implementation();
  private final Acceptor acceptor;

  AcceptorTransport(Acceptor acceptor) {
    this.acceptor = acceptor;
  }

  @Override
  public void configure(TcpConfig config, boolean domainSocket, ServerBootstrap server) {
    nio.configure(config, domainSocket, server);
    server.handler(acceptor);
  }

  @Override
  public String name() {
    return NIO.name();
  }

  @Override
  public boolean available() {
    return true;
  }

  @Override
  public @Nullable Throwable unavailabilityCause() {
    return null;
  }

  @Override
  public Transport implementation() {
    return this;
  }

  @Override
  public IoHandlerFactory ioHandlerFactory() {
    return nio.ioHandlerFactory();
  }

  @Override
  @SuppressWarnings("deprecation") // The SPI's signature has this type.
  public DatagramChannel datagramChannel(io.netty.channel.socket.InternetProtocolFamily family) {
    return nio.datagramChannel(family);
  }

  @Override
  public ChannelFactory<? extends DatagramChannel> datagramChannelFactory() {
    return nio.datagramChannelFactory();
  }

  @Override
  public ChannelFactory<? extends Channel> channelFactory(boolean domainSocket) {
    return nio.channelFactory(domainSocket);
  }

  @Override
  public ChannelFactory<? extends ServerChannel> serverChannelFactory(boolean domainSocket) {
    return nio.serverChannelFactory(domainSocket);
  }
}
