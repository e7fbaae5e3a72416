package dev.squirrelmq.push;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** As much of a receiver's reply as has come. */
final class Reply {
  static final int MOST_BYTES = 64 * 1024;

  /** Counts headers, chunk sizes and interim replies too, which could otherwise go on for ever. */
  private static final int MOST_WIRE_BYTES = 4 * MOST_BYTES;

  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private @Nullable HttpResponse head;
  private long wireBytes;
  private boolean whole;
  private boolean abandoned;

  void count(int bytes) {
    wireBytes += bytes;
  }

  /** Takes a status line. The headers fill in later, as they are parsed. */
  void begin(HttpResponse statusLine) {
    int status = statusLine.status().code();
    boolean interim = status / 100 == 1 && status != 101;
    if (head != null) {
      abandoned = true;
    } else if (!interim) {
      head = statusLine;
      abandoned |= status == 101;
    }
  }

  void add(HttpObject part) {
    if (whole || part.decoderResult().isFailure()) {
      abandoned = true;
    } else if (head != null && !abandoned && part instanceof HttpContent chunk) {
      ByteBuf content = chunk.content();
      int length = Math.min(content.readableBytes(), MOST_BYTES - body.size());
      body.writeBytes(ByteBufUtil.getBytes(content, content.readerIndex(), length));
      abandoned = length < content.readableBytes();
      whole = !abandoned && part instanceof LastHttpContent;
    }
  }

  /** Whether all has come that will be read. */
  boolean isOver() {
    return whole || abandoned || wireBytes > MOST_WIRE_BYTES;
  }

  boolean isWhole() {
    return whole;
  }

  /** Whether not a byte has come. */
  boolean isSilent() {
    return wireBytes == 0;
  }

  boolean allowsReuse() {
    return whole && !abandoned && head != null && HttpUtil.isKeepAlive(head);
  }

  /** The final status line and its headers, if that line has come. */
  @Nullable HttpResponse head() {
    return head;
  }

  byte[] body() {
    return body.toByteArray();
  }
}
