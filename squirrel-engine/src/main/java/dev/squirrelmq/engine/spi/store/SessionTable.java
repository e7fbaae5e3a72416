package dev.squirrelmq.engine.spi.store;

import java.util.List;
import java.util.Optional;

/** The console's sessions. They belong to no app, and are written under the default app's lock. */
public interface SessionTable {
  Optional<SessionRow> find(String tokenHash);

  /** The token hashes of a person's sessions, the last to end first. */
  List<String> of(String person);

  void add(SessionRow session);

  void remove(String tokenHash);

  void removeEnded(long now);
}
