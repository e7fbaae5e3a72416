package dev.squirrelmq.engine.spi.store;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Apps. Deleted ones are seen by {@link CleanupTable} only. */
public interface AppTable {
  /** Makes other writers of these apps wait until this transaction ends, and reads their state. */
  List<AppState> lock(Collection<Long> appIds);

  void save(AppState state);

  List<AppState> states();

  Optional<AppState> state(String name);

  Optional<AppRow> find(long appId);

  /** The highest id that any app has given out. */
  long lastId();

  /** Adds an app, or replaces its settings and version. */
  void put(AppRow app);

  void markDeleted(long appId);
}
