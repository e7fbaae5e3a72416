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

/** One end of a connection that speaks just enough HTTP/1.1 to find where a message ends. */
abstract class Link extends ByteToMessageDecoder {
  private static final int LONGEST_HEAD = 2048;
  private static final int LONGEST_CHUNK_HEAD = 10;
  private static final int CHUNKED = -1;
  private static final String LENGTH = "\ncontent-length:";

  private final StringBuilder chunks = new StringBuilder();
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

  /** Takes one head, chunk or body a call. Netty calls again as long as bytes are taken. */
  @Override
  protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (head == null && !readHead(in)) {
      return;
    }
    if (bodyLength == CHUNKED) {
      readChunk(in);
    } else if (in.readableBytes() >= bodyLength) {
      complete(in.readCharSequence(bodyLength, ISO_8859_1));
    }
  }

  private boolean readHead(ByteBuf in) {
    String start = peek(in, LONGEST_HEAD);
    int end = start.indexOf("\r\n\r\n");
    if (end >= 0) {
      head = start.substring(0, end + 2);
      bodyLength = bodyLength(head);
      in.skipBytes(end + 4);
    }
    return end >= 0;
  }

  private void readChunk(ByteBuf in) {
    String start = peek(in, LONGEST_CHUNK_HEAD);
    int end = start.indexOf("\r\n");
    if (end < 0) {
      return;
    }
    int length = Integer.parseInt(start, 0, end, 16);
    if (in.readableBytes() >= end + length + 4) {
      chunks.append(in.skipBytes(end + 2).readCharSequence(length, ISO_8859_1));
      in.skipBytes(2);
      if (length == 0) {
        complete(chunks);
        chunks.setLength(0);
      }
    }
  }

  private void complete(CharSequence body) {
    var frame = new Frame(requireNonNull(head), body.toString());
    head = null;
    received(frame);
  }

  private static String peek(ByteBuf in, int most) {
    return in.toString(in.readerIndex(), Math.min(in.readableBytes(), most), ISO_8859_1);
  }

  private static int bodyLength(String head) {
    for (int line = head.indexOf('\n'); line >= 0; line = head.indexOf('\n', line + 1)) {
      if (head.regionMatches(true, line, LENGTH, 0, LENGTH.length())) {
        return Integer.parseInt(
            head.substring(line + LENGTH.length(), head.indexOf('\r', line)).strip());
      }
    }
    return head.contains("chunked") ? CHUNKED : 0;
  }
}
