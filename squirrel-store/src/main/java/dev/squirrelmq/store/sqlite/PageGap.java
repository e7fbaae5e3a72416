package dev.squirrelmq.store.sqlite;

import java.nio.ByteBuffer;

/**
 * The unused bytes between the cell pointers and the cells of a b-tree page, as section 1.6 of
 * SQLite's file format describes them. SQLite never reads those bytes.
 */
record PageGap(int start, int end) {
  private static final PageGap NONE = new PageGap(0, 0);

  // A page's first byte. The interior pages of a table hold only ids.
  private static final int INDEX_INTERIOR = 2;
  private static final int INDEX_LEAF = 10;
  private static final int TABLE_LEAF = 13;

  private static final int LEAF_HEADER = 8;
  private static final int INTERIOR_HEADER = 12;
  private static final int CELL_COUNT_AT = 3;
  private static final int CELLS_START_AT = 5;

  /**
   * The gap of a page that holds rows, and an empty gap for any other page. An overflow or freelist
   * page begins with a page number, and so cannot be mistaken for one.
   */
  static PageGap of(byte[] page, long pagesInFile) {
    ByteBuffer header = ByteBuffer.wrap(page);
    int type = page[0];
    if ((type != INDEX_INTERIOR && type != INDEX_LEAF && type != TABLE_LEAF)
        || header.getInt(0) <= pagesInFile) {
      return NONE;
    }
    int start =
        (type == INDEX_INTERIOR ? INTERIOR_HEADER : LEAF_HEADER)
            + Character.BYTES * header.getChar(CELL_COUNT_AT);
    int end = header.getChar(CELLS_START_AT);
    return start < end && end <= page.length ? new PageGap(start, end) : NONE;
  }

  int length() {
    return end - start;
  }
}
