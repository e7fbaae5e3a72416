package dev.squirrelmq.push;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** One connection to a receiver, which carries one exchange at a time. For its event loop only. */
final class PushConnection extends SimpleChannelInboundHandler<HttpObject> {
  /** Follows one exchange. */
  interface Observer {
    /** Part of the reply has come, and more is expected. */
    void replyBegun();

    /** No more of the reply will come. The connection is closed unless it is fit for another. */
    void replyEnded();
  }

  private final ReplyDecoder decoder = new ReplyDecoder();
  private final InetAddress address;
  private @Nullable Channel channel;
  private @Nullable Exchange exchange;
  private long idleSince;

  private record Exchange(ChannelFuture written, Reply reply, Observer observer) {}

  PushConnection(InetAddress address) {
    this.address = address;
  }

  InetAddress address() {
    return address;
  }

  void send(FullHttpRequest request, Reply reply, Observer observer) {
    exchange = new Exchange(requireNonNull(channel).writeAndFlush(request), reply, observer);
  }

  boolean isOpen() {
    return channel != null && channel.isActive();
  }

  long idleNanos() {
    return System.nanoTime() - idleSince;
  }

  /** Drops the connection at once, and tells the observer nothing. */
  void close() {
    exchange = null;
    if (channel != null) {
      var unused = channel.close();
    }
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    channel = context.channel();
    context.pipeline().addFirst(new HttpRequestEncoder(), decoder);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
    if (exchange != null) {
      exchange.reply().add(part);
    }
  }

  /** Waits for the end of a read, to see whether stray bytes follow the reply. */
  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (exchange == null) {
      return;
    }
    if (exchange.reply().isOver()) {
      end(exchange.reply().allowsReuse() && exchange.written().isSuccess() && decoder.isDrained());
    } else {
      exchange.observer().replyBegun();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    end(false);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    end(false);
  }

  private void end(boolean reusable) {
    Exchange ended = exchange;
    exchange = null;
    idleSince = System.nanoTime();
    if (!reusable) {
      close();
    }
    if (ended != null) {
      ended.observer().replyEnded();
    }
  }

  /** Reports a status line as soon as it is read, since it counts whatever follows it. */
  private final class ReplyDecoder extends HttpResponseDecoder {
    ReplyDecoder() {
      super(
          new HttpDecoderConfig()
              .setMaxHeaderSize(Reply.MOST_BYTES)
              .setStrictLineParsing(false)
              .setValidateHeaders(false));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
      if (exchange == null) {
        // Nothing was asked, and these bytes would be taken for the next push's reply.
        close();
      } else {
        exchange.reply().count(((ByteBuf) bytes).readableBytes());
      }
      super.channelRead(context, bytes);
    }

    @Override
    protected HttpMessage createMessage(String[] statusLine) {
      HttpResponse head = (HttpResponse) super.createMessage(statusLine);
      if (exchange != null) {
        exchange.reply().begin(head);
      }
      return head;
    }

    boolean isDrained() {
      return actualReadableBytes() == 0;
    }
  }
}
