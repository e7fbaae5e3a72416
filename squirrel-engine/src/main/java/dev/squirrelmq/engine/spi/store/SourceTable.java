package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.Source;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sources. */
public interface SourceTable {
  /** The sources of each app that has any, by the app's id. */
  Map<Long, List<Row>> of(Collection<Long> appIds);

  /** Creates the source, or replaces its settings and keeps its path, refusal and cursor. */
  void put(long appId, Source source);

  void remove(long appId, String name);

  void setSecretPath(long appId, String name, @Nullable SecretPath path);

  /** By name, the latest refusal of each source that has one. */
  Map<String, Source.Refusal> refusals(long appId);

  /** Does nothing if the source does not exist. */
  void setRefusal(long appId, String name, Source.Refusal refusal);

  Optional<TickCursor> cursor(long appId, String name);

  /** The cursors whose next tick is at or before the time, the earliest first. */
  List<TickCursor> cursors(long appId, long dueBy);

  /** The earliest next tick of the app's schedules, or {@link Pending#NEVER}. */
  long nextTick(long appId);

  void setCursor(long appId, TickCursor cursor);

  void removeCursor(long appId, String name);

  /** A source, with its secret path if it has one. */
  record Row(Source source, @Nullable SecretPath secretPath) {}
}
