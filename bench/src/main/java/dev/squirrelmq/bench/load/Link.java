package dev.squirrelmq.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One end of a connection that speaks just enough HTTP/1.1: a head, and a Content-Length. */
abstract class Link extends ByteToMessageDecoder {
  private static final int LONGEST_HEAD = 2048;
  private static final String LENGTH = "\ncontent-length:";

  private @Nullable Channel channel;
  private @Nullable String head;
  private int bodyLength;

  abstract void received(Frame frame);

  abstract void broke(Throwable cause);

  final void send(byte[] bytes) {
    Channel open = requireNonNull(channel);
    var unused =
        open.writeAndFlush(
            open.alloc().directBuffer(bytes.length).writeBytes(bytes), open.voidPromise());
  }

  final void hangUp() {
    var unused = requireNonNull(channel).close();
  }

  @Override
  public final void handlerAdded(ChannelHandlerContext context) {
    channel = context.channel();
  }

  @Override
  public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    broke(cause);
    hangUp();
  }

  @Override
  protected final void decodeLast(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    broke(new IOException("the connection was closed"));
  }

  @Override
  protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (head == null) {
      String start =
          in.toString(in.readerIndex(), Math.min(in.readableBytes(), LONGEST_HEAD), ISO_8859_1);
      int end = start.indexOf("\r\n\r\n");
      if (end < 0) {
        return;
      }
      head = start.substring(0, end + 2);
      bodyLength = contentLength(head);
      in.skipBytes(end + 4);
    }
    if (in.readableBytes() >= bodyLength) {
      var frame = new Frame(head, in.readCharSequence(bodyLength, ISO_8859_1).toString());
      head = null;
      received(frame);
    }
  }

  private static int contentLength(String head) {
    for (int line = head.indexOf('\n'); line >= 0; line = head.indexOf('\n', line + 1)) {
      if (head.regionMatches(true, line, LENGTH, 0, LENGTH.length())) {
        return Integer.parseInt(
            head.substring(line + LENGTH.length(), head.indexOf('\r', line)).strip());
      }
    }
    if (head.contains("chunked")) {
      throw new IllegalStateException("a chunked body: " + head);
    }
    return 0;
  }
}
