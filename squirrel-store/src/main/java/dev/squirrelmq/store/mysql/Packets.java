package dev.squirrelmq.store.mysql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Divides rows among statements, so that no statement exceeds {@code max_allowed_packet}. */
final class Packets {
  /** What the server must allow. The largest message fits, and it is MariaDB's default. */
  static final long REQUIRED_BYTES = 16L * 1024 * 1024;

  /** For statements that share a packet. The rest is left for their own words. */
  static final long JOINED_BYTES = REQUIRED_BYTES * 3 / 4;

  private static final long STATEMENT_BYTES = REQUIRED_BYTES / 4;

  /** A control character takes six characters in JSON, and SQL doubles the backslash. */
  private static final int BYTES_PER_CHARACTER = 7;

  /** The longest number, or the quotes around a text, and a comma. */
  private static final int BYTES_PER_VALUE = 24;

  private Packets() {}

  /** An oversized row is alone in its group. */
  static List<List<@Nullable Object[]>> split(List<@Nullable Object[]> rows, int mostRows) {
    List<List<@Nullable Object[]>> groups = new ArrayList<>();
    int start = 0;
    long bytes = 0;
    for (int next = 0; next < rows.size(); next++) {
      long size = sizeAsText(rows.get(next));
      if (next > start && (next - start == mostRows || bytes + size > STATEMENT_BYTES)) {
        groups.add(rows.subList(start, next));
        start = next;
        bytes = 0;
      }
      bytes += size;
    }
    groups.add(rows.subList(start, rows.size()));
    return groups;
  }

  static boolean isOversized(@Nullable Object[] row) {
    return sizeAsText(row) > STATEMENT_BYTES;
  }

  static long sizeAsText(List<@Nullable Object[]> rows) {
    return rows.stream().mapToLong(Packets::sizeAsText).sum();
  }

  /** The size if every byte has to be escaped. */
  private static long sizeAsText(@Nullable Object[] row) {
    long size = (long) BYTES_PER_VALUE * row.length;
    for (Object value : row) {
      if (value instanceof byte[] bytes) {
        size += 2L * bytes.length;
      } else if (value instanceof String text) {
        size += (long) BYTES_PER_CHARACTER * text.length();
      }
    }
    return size;
  }
}
