package dev.squirrelmq.engine.spi.store;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Up to {@code limit} message ids strictly between two others, taken from one end. */
public record IdRange(long after, long before, int limit, boolean newestFirst) {
  /** What is left once everything up to the given id has been seen. */
  public IdRange past(long id) {
    return newestFirst
        ? new IdRange(after, id, limit, true)
        : new IdRange(id, before, limit, false);
  }

  /** The first ids of several results for this range, in its order. */
  public List<Long> merge(Stream<List<Long>> results) {
    Comparator<Long> order = newestFirst ? Comparator.reverseOrder() : Comparator.naturalOrder();
    return results.flatMap(List::stream).distinct().sorted(order).limit(limit).toList();
  }
}
