package dev.squirrelmq.engine.spi.store;

import java.util.List;

/** Keys. */
public interface KeyTable {
  List<KeyRow> of(long appId);

  void put(KeyRow key);

  void remove(long keyId);
}
