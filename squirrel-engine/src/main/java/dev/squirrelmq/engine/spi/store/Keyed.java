package dev.squirrelmq.engine.spi.store;

/** A row that knows its primary key. */
public interface Keyed<K> {
  K key();
}
