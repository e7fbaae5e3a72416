package dev.squirrelmq.bench.load;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The one thread on which a trial's publishers, pullers and receivers all run. */
public final class Wire implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  private final MultiThreadIoEventLoopGroup group =
      new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());

  EventLoop loop() {
    return group.next();
  }

  <L extends Link> L connect(int port, L link) {
    new Bootstrap()
        .group(group)
        .channel(NioSocketChannel.class)
        .handler(link)
        .connect(LOOPBACK, port)
        .syncUninterruptibly();
    return link;
  }

  /** Listens on a free loopback port, and returns its URL. */
  String listen(Supplier<Link> links) {
    Channel server =
        new ServerBootstrap()
            .group(group)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_BACKLOG, 4096)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channel.pipeline().addLast(links.get());
                  }
                })
            .bind(LOOPBACK, 0)
            .syncUninterruptibly()
            .channel();
    return "http://" + LOOPBACK + ":" + ((InetSocketAddress) server.localAddress()).getPort() + "/";
  }

  void later(Duration delay, Runnable task) {
    var unused = loop().schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    group.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
  }
}
