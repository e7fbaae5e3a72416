package dev.squirrelmq;

import org.jspecify.annotations.Nullable;

/**
 * Which page of a list to fetch: up to {@code limit} items, after an earlier page's {@code next}.
 */
public record Paging(int limit, @Nullable String cursor) {
  /** The first 100 items. */
  public static final Paging FIRST = new Paging(100, null);

  public Paging {
    Rules.range("limit", limit, 1, Limits.PAGE);
  }
}
