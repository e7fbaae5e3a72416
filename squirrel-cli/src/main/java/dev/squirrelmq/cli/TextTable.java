package dev.squirrelmq.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Items in aligned columns under headings. */
final class TextTable<T> {
  private static final Pattern WIDE =
      Pattern.compile(
          "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}"
              + "\\u3000-\\u303f\\uff01-\\uff60\\x{1f300}-\\x{1faff}]");
  private static final int GAP = 2;

  private final Map<String, Function<T, @Nullable Object>> columns = new LinkedHashMap<>();

  TextTable<T> column(String heading, Function<T, @Nullable Object> cell) {
    columns.put(heading, cell);
    return this;
  }

  /** No lines at all for no items. */
  List<String> lines(List<T> items) {
    if (items.isEmpty()) {
      return List.of();
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.copyOf(columns.keySet()));
    for (T item : items) {
      rows.add(
          columns.values().stream()
              .map(cell -> Terminal.safe(DisplayText.of(cell.apply(item))))
              .toList());
    }
    int[] widths = new int[columns.size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], width(row.get(i))));
    }
    return rows.stream().map(row -> line(row, widths)).toList();
  }

  private static String line(List<String> cells, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      line.append(cells.get(i)).append(" ".repeat(widths[i] - width(cells.get(i)) + GAP));
    }
    return line.toString().stripTrailing();
  }

  /** In a terminal's cells, of which East Asian characters and emoji take two. */
  private static int width(String text) {
    return text.codePointCount(0, text.length()) + (int) WIDE.matcher(text).results().count();
  }
}
