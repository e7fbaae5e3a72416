package dev.squirrelmq.engine.store;

/** A row that knows its primary key. */
public interface Keyed<K> {
  K key();
}
