package dev.squirrelmq.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A statement about one row, to be run for many. Its parameters are written with their types:
 * {@code :long}, {@code :int}, {@code :bool}, {@code :text} and {@code :bytes}. PostgreSQL, where
 * each statement costs a round trip, runs it once over arrays. SQLite runs it for one row at a
 * time.
 */
final class Bulk {
  private static final Pattern PARAMETER = Pattern.compile(":(long|int|bool|text|bytes)\\b");
  private static final Pattern INSERT = Pattern.compile("(INSERT .*?) VALUES \\((.*)\\)(.*)");
  private static final Pattern UPDATE = Pattern.compile("UPDATE (\\w+) SET (.*?) WHERE (.*)");
  private static final Pattern DELETE =
      Pattern.compile("DELETE FROM (\\w+) WHERE (.*?)( RETURNING .*)?");

  private final String forOneRow;
  private final String forArrays;
  private final boolean hasBytes;
  private final List<Type> types = new ArrayList<>();

  Bulk(String statement) {
    String sql = statement.strip().replaceAll("\\s+", " ");
    // A failure ends the whole transaction anyway; OR FAIL spares SQLite an undo log for the
    // statement.
    forOneRow =
        PARAMETER
            .matcher(sql)
            .replaceAll("?")
            .replaceFirst("^INSERT|^UPDATE", "$0 OR FAIL")
            .replaceFirst(" RETURNING .*", "");
    String named =
        PARAMETER
            .matcher(sql)
            .replaceAll(
                parameter -> {
                  types.add(Type.valueOf(parameter.group(1).toUpperCase(Locale.ROOT)));
                  return "r.p" + types.size();
                });
    hasBytes = types.contains(Type.BYTES);
    String names =
        IntStream.rangeClosed(1, types.size())
            .mapToObj(i -> "p" + i)
            .collect(Collectors.joining(", "));
    String arrays =
        types.stream()
            .map(type -> "?::" + type.postgresName + "[]")
            .collect(Collectors.joining(", "));
    forArrays = overRows(named, "unnest(%s) AS r(%s)".formatted(arrays, names));
  }

  /** SQLite's form for one row. It tells what it did by its count, so it returns nothing. */
  String forOneRow() {
    return forOneRow;
  }

  String forArrays() {
    return forArrays;
  }

  boolean hasBytes() {
    return hasBytes;
  }

  List<Type> types() {
    return types;
  }

  /**
   * Each form looks its rows up one by one. A plain join would let the planner scan a table that
   * was empty when it was last analysed, and a queue's table goes from empty to millions in a
   * minute.
   */
  private static String overRows(String sql, String rows) {
    Matcher insert = INSERT.matcher(sql);
    if (insert.matches()) {
      return "%s SELECT %s FROM %s%s"
          .formatted(insert.group(1), insert.group(2), rows, insert.group(3));
    }
    Matcher update = UPDATE.matcher(sql);
    if (update.matches()) {
      return "UPDATE %1$s SET %2$s FROM (%3$s) r WHERE %1$s.ctid = r.tid"
          .formatted(
              update.group(1),
              update.group(2),
              "SELECT r.*, q.tid FROM " + located(rows, update.group(1), update.group(3)));
    }
    Matcher delete = DELETE.matcher(sql);
    if (delete.matches()) {
      return "DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT q.tid FROM %s))%s"
          .formatted(
              delete.group(1),
              located(rows, delete.group(1), delete.group(2)),
              Objects.toString(delete.group(3), ""));
    }
    return "SELECT q.* FROM %s, LATERAL (%s OFFSET 0) q".formatted(rows, sql);
  }

  private static String located(String rows, String table, String condition) {
    return "%s, LATERAL (SELECT ctid AS tid FROM %s WHERE %s OFFSET 0) q"
        .formatted(rows, table, condition);
  }

  /** A parameter's type. */
  enum Type {
    LONG("int8", Long.class),
    INT("int4", Integer.class),
    BOOL("bool", Boolean.class),
    TEXT("text", String.class),
    BYTES("bytea", byte[].class);

    final String postgresName;
    final Class<?> javaType;

    Type(String postgresName, Class<?> javaType) {
      this.postgresName = postgresName;
      this.javaType = javaType;
    }
  }
}
