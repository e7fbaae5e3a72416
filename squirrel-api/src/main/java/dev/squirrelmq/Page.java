package dev.squirrelmq;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list. A search that has looked at many rows may return a short or empty page: the list
 * ends only where {@code next} is null.
 *
 * @param searchedTo how far back a search by {@code contains} or {@code delivery} has looked, if it
 *     has not ended; otherwise null
 */
public record Page<T>(List<T> items, @Nullable String next, @Nullable Instant searchedTo) {
  public Page(List<T> items, @Nullable String next) {
    this(items, next, null);
  }

  /** Every item of a list, fetched page by page. */
  public static <T> List<T> all(Function<Paging, Page<T>> list) {
    List<T> all = new ArrayList<>();
    String cursor = null;
    do {
      Page<T> page = list.apply(new Paging(Limits.PAGE, cursor));
      all.addAll(page.items());
      cursor = page.next();
    } while (cursor != null);
    return all;
  }
}
