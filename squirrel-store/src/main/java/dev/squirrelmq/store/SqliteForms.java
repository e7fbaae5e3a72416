package dev.squirrelmq.store;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * SQLite's forms of a {@link Bulk} for several rows at once. Its driver takes as long to bind a row
 * as SQLite takes to store it, so a value that all rows have in common is bound only once.
 */
final class SqliteForms {
  private static final Pattern SELECT =
      Pattern.compile("(SELECT (?:[^(]|\\([^)]*\\))*? FROM) ((?!.* LIMIT ).*)");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\?");

  /** How many rows SQLite is given at once, as long as that many are left. */
  private static final int[] GROUPS = {32, 8, 2};

  /** Each layout's statements stay prepared, so past this many the nearest one has to do. */
  static final int MOST_LAYOUTS = 16;

  private final Form forOneRow;
  private final int parameters;
  private final String row;
  private final @Nullable UnaryOperator<String> aroundRows;

  /** The forms, largest first, by the bits of the parameters that each row has for itself. */
  private final Map<Integer, List<Form>> layouts = new ConcurrentHashMap<>();

  /**
   * @param sql with a ? for each parameter
   * @param named the same with r.p1, r.p2 and so on
   */
  SqliteForms(String sql, String named, String names, int parameters) {
    this.parameters = parameters;
    this.forOneRow = new Form(sql, 1, all());
    Matcher insert = Bulk.INSERT.matcher(sql);
    Matcher select = SELECT.matcher(named);
    if (insert.matches()) {
      row = insert.group(2);
      aroundRows = rows -> "%s VALUES %s%s".formatted(insert.group(1), rows, insert.group(3));
    } else {
      row = "?" + ", ?".repeat(parameters - 1);
      aroundRows =
          select.matches()
              ? rows ->
                  "WITH r (%s) AS (VALUES %s) %s r CROSS JOIN %s"
                      .formatted(names, rows, select.group(1), select.group(2))
              : null;
    }
  }

  /** The forms that suit these rows, largest first. The last takes one row. */
  List<Form> suiting(List<@Nullable Object[]> rows) {
    if (aroundRows == null || rows.size() < 2) {
      return List.of(forOneRow);
    }
    int own = differing(rows);
    if (layouts.size() >= MOST_LAYOUTS && !layouts.containsKey(own)) {
      own = nearest(own);
    }
    return layouts.computeIfAbsent(own, this::layOut);
  }

  private int all() {
    return (1 << parameters) - 1;
  }

  private int differing(List<@Nullable Object[]> rows) {
    @Nullable Object[] first = rows.get(0);
    int differing = 0;
    for (int i = 0; i < parameters; i++) {
      for (@Nullable Object[] other : rows) {
        if (!Objects.equals(first[i], other[i])) {
          differing |= 1 << i;
          break;
        }
      }
    }
    return differing;
  }

  private int nearest(int own) {
    return layouts.keySet().stream()
        .filter(layout -> (own & ~layout) == 0)
        .min(Comparator.comparingInt(Integer::bitCount))
        .orElse(all());
  }

  private List<Form> layOut(int own) {
    List<Form> forms = new ArrayList<>();
    for (int size : GROUPS) {
      StringJoiner rows = new StringJoiner("), (", "(", ")");
      int count = parameters;
      for (int i = 0; i < size; i++) {
        Matcher placeholder = PLACEHOLDER.matcher(row);
        StringBuilder numbered = new StringBuilder();
        for (int p = 0; placeholder.find(); p++) {
          boolean isOwn = i > 0 && (own & 1 << p) != 0;
          placeholder.appendReplacement(numbered, "?" + (isOwn ? ++count : p + 1));
        }
        rows.add(placeholder.appendTail(numbered));
      }
      forms.add(new Form(requireNonNull(aroundRows).apply(rows.toString()), size, own));
    }
    forms.add(forOneRow);
    return forms;
  }

  /** Takes all the parameters of its first row, and then each further row's own. */
  record Form(String sql, int rows, int own) {
    void bind(PreparedStatement statement, List<@Nullable Object[]> all, int from)
        throws SQLException {
      int count = 0;
      for (int i = 0; i < rows; i++) {
        @Nullable Object[] values = all.get(from + i);
        for (int p = 0; p < values.length; p++) {
          if (i == 0 || (own & 1 << p) != 0) {
            statement.setObject(++count, values[p]);
          }
        }
      }
    }
  }
}
