package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.Source;
import java.util.List;

/** Sources. */
public interface SourceTable {
  List<Source> of(long appId);

  void put(long appId, Source source);

  void remove(long appId, String name);
}
