package dev.squirrelmq.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.json.Json;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A list reply. A thousand items with full headers would not fit into memory, so it is fetched a
 * part at a time, counted as it grows, and ends early once it is large.
 */
final class ListReply {
  private static final int PART = 100;
  private static final int ENOUGH_BYTES = 8 * 1024 * 1024;

  private final MemoryReservation memory;
  private final List<byte[]> pieces = new ArrayList<>();
  private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
  private int bytes;
  private int items;

  private ListReply(MemoryReservation memory) {
    this.memory = memory;
  }

  static ApiReply reply(ApiCall call, Function<Paging, Page<?>> list) {
    return new ListReply(call.memory()).fill(call.query().paging(), list);
  }

  private ApiReply fill(Paging wanted, Function<Paging, Page<?>> list) {
    append("{\"items\":[".getBytes(UTF_8));
    String next = wanted.cursor();
    boolean more;
    Instant searchedTo;
    do {
      int asked = Math.min(PART, wanted.limit() - items);
      Page<?> part = list.apply(new Paging(asked, next));
      part.items().forEach(this::add);
      next = part.next();
      searchedTo = part.searchedTo();
      more = next != null && part.items().size() == asked;
    } while (more && items < wanted.limit() && bytes < ENOUGH_BYTES);
    append("],\"next\":".getBytes(UTF_8));
    append(next == null ? "null".getBytes(UTF_8) : Json.write(next));
    if (searchedTo != null) {
      append(",\"searchedTo\":".getBytes(UTF_8));
      append(Json.write(searchedTo));
    }
    piece.write('}');
    pieces.add(piece.toByteArray());
    return ApiReply.streamed(pieces.iterator(), () -> {});
  }

  private void add(Object item) {
    if (items++ > 0) {
      piece.write(',');
    }
    append(Json.write(item));
  }

  private void append(byte[] json) {
    bytes += json.length;
    memory.coverNow(bytes);
    piece.writeBytes(json);
    if (piece.size() >= ApiReply.PIECE) {
      pieces.add(piece.toByteArray());
      piece.reset();
    }
  }
}
