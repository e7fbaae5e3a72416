package dev.squirrelmq.engine.audit;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditEntry.Change;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The one entry of an action that takes several transactions. Each transaction raises the entry's
 * count, so the count is right even if the action is cut short. A tally is immutable, because a
 * transaction may run again.
 *
 * @param details what was selected, as plain values
 * @param entryId 0 until the entry is written
 */
public record AuditTally(
    AuditEntry.Kind kind,
    String name,
    String action,
    Map<String, Object> details,
    long entryId,
    long count) {
  public AuditTally(AuditEntry.Kind kind, String name, String action, Map<String, Object> details) {
    this(kind, name, action, details, 0, 0);
  }

  /** Adds what this transaction has done, and returns the tally for the next. */
  public AuditTally plus(AuditTrail trail, long done) {
    Map<String, Change> changes = new LinkedHashMap<>();
    changes.put("count", new Change(null, count + done));
    details.forEach((field, value) -> changes.put(field, new Change(null, value)));
    long id = entryId;
    if (id == 0) {
      id = trail.record(kind, name, action, changes);
    } else if (done > 0) {
      trail.amend(id, changes);
    }
    return new AuditTally(kind, name, action, details, id, count + done);
  }
}
