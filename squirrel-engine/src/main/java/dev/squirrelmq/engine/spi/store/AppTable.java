package dev.squirrelmq.engine.spi.store;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Apps. Deleted ones are seen by {@link CleanupTable} only. */
public interface AppTable {
  /**
   * Locks apps until this transaction ends, and reads their state. It never waits: an app that
   * another transaction has locked is left out, as a deleted app is.
   */
  List<AppState> lock(Collection<Long> appIds);

  void save(List<AppState> states);

  List<AppState> states();

  Optional<AppState> state(String name);

  List<AppRow> find(Collection<Long> appIds);

  /** The highest id that any app has given out. */
  long lastId();

  /** Adds an app, or replaces its settings and version. */
  void put(AppRow app);

  void markDeleted(long appId);
}
