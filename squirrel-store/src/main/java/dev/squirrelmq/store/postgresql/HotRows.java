package dev.squirrelmq.store.postgresql;

/**
 * SQL for a table whose rows change with every commit.
 *
 * <p>While any transaction on the server stays open, PostgreSQL keeps every version of such a row,
 * and a lookup by key goes through all of them. So a session remembers in a setting where it put
 * the latest version, and looks there first. The address is only a hint: if another session has
 * changed the row since, the lookup goes by key.
 */
record HotRows(String table, String key) {
  /** Bounds the number of settings. It is prime, because many ids have the same low bits. */
  private static final int SLOTS = 1021;

  /** A subquery whose one column, tid, is the address of the row with this key. */
  String find(String value) {
    return """
        SELECT coalesce(
          (SELECT ctid FROM %1$s
           WHERE ctid = nullif(current_setting(%4$s, true), '')::tid AND %2$s + 0 = %3$s),
          (SELECT ctid FROM %1$s WHERE %2$s = %3$s)) AS tid OFFSET 0"""
        .formatted(table, key, value, setting(value));
  }

  /** Makes an update remember where it puts the new versions. */
  String remembering(String update) {
    return """
        WITH changed AS (%3$s RETURNING %1$s.%2$s AS id, %1$s.ctid AS tid)
        SELECT count(set_config(%4$s, tid::text, false)) FROM changed"""
        .formatted(table, key, update, setting("id"));
  }

  private String setting(String value) {
    return "'squirrel.%s_' || abs(%s %% %d)::text".formatted(table, value, SLOTS);
  }
}
