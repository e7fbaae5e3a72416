package dev.squirrelmq.engine.spi.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Keys. */
public interface KeyTable {
  /** The keys of each app that has any, by the app's id. */
  Map<Long, List<KeyRow>> of(Collection<Long> appIds);

  void put(KeyRow key);

  void remove(long keyId);
}
