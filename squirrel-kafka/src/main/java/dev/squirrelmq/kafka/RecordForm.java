package dev.squirrelmq.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.connector.WireForm;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** What a record has beside the bytes of its value, kept so that it can leave as it came. */
@SuppressWarnings("ArrayRecordComponent")
record RecordForm(byte @Nullable [] key, boolean tombstone, List<Header> headers) {
  static final String FORMAT = "kafka";
  private static final int ABSENT = -1;

  static RecordForm read(WireForm form) {
    ByteBuffer in = ByteBuffer.wrap(form.bytes());
    boolean tombstone = in.get() == 1;
    byte[] key = get(in);
    List<Header> headers = new ArrayList<>();
    while (in.hasRemaining()) {
      headers.add(new RecordHeader(new String(requireNonNull(get(in)), UTF_8), get(in)));
    }
    return new RecordForm(key, tombstone, headers);
  }

  /** A flag, the key, and then each header's name and value. Each array follows its length. */
  WireForm write() {
    List<byte @Nullable []> parts = new ArrayList<>();
    parts.add(key);
    for (Header header : headers) {
      parts.add(header.key().getBytes(UTF_8));
      parts.add(header.value());
    }
    int size = 1;
    for (byte[] part : parts) {
      size += Integer.BYTES + (part == null ? 0 : part.length);
    }
    ByteBuffer out = ByteBuffer.allocate(size).put((byte) (tombstone ? 1 : 0));
    for (byte[] part : parts) {
      if (part == null) {
        out.putInt(ABSENT);
      } else {
        out.putInt(part.length).put(part);
      }
    }
    return new WireForm(FORMAT, out.array());
  }

  static Header header(String name, String value) {
    return new RecordHeader(name, value.getBytes(UTF_8));
  }

  private static byte @Nullable [] get(ByteBuffer in) {
    int length = in.getInt();
    if (length == ABSENT) {
      return null;
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
