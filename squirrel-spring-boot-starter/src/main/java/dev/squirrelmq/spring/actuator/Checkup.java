package dev.squirrelmq.spring.actuator;

import dev.squirrelmq.Paging;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.jdbc.DatabaseException;
import dev.squirrelmq.client.outbox.Outbox;
import dev.squirrelmq.spring.listener.Listeners;
import dev.squirrelmq.spring.setup.Link;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whether Squirrel answers, the listeners get their messages, and what waits in the outbox. */
record Checkup(String status, Map<String, Object> details) {
  /** Parked rows are shown, but fail no probe: a restart would not cure them. */
  static Checkup of(Link link, @Nullable Listeners listeners, @Nullable Outbox outbox) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("mode", link.mode());
    boolean up = true;
    try {
      // A token may be checked from memory, but this needs the store.
      link.impatient().subscriptions().list(new Paging(1, null));
    } catch (SquirrelException e) {
      up = false;
      details.put("error", e.detail());
    }
    Map<String, String> troubles = listeners == null ? Map.of() : listeners.troubles();
    if (!troubles.isEmpty()) {
      up = false;
      details.put("listeners", troubles);
    }
    if (outbox != null) {
      try {
        Outbox.Status status = outbox.status();
        details.put("outbox", Map.of("waiting", status.waiting(), "parked", status.parked()));
      } catch (DatabaseException e) {
        up = false;
        details.put("outbox", String.valueOf(e.getMessage()));
      }
    }
    return new Checkup(up ? "UP" : "DOWN", details);
  }
}
