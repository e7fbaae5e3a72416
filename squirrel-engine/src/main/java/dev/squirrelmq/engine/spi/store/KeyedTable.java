package dev.squirrelmq.engine.spi.store;

import java.util.Collection;
import java.util.List;

/** Rows read and written by key, many with one statement. */
public interface KeyedTable<K, R extends Keyed<K>> {
  /** The rows that exist, in any order. */
  List<R> find(Collection<K> keys);

  void add(List<R> rows);

  void update(List<R> rows);

  void remove(List<K> keys);
}
