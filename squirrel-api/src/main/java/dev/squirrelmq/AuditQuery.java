package dev.squirrelmq;

import dev.squirrelmq.AuditEntry.Kind;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which entries of the audit trail to list. Every given condition must hold.
 *
 * @param from at or after
 * @param to before
 */
public record AuditQuery(
    @Nullable Kind kind,
    @Nullable String name,
    @Nullable String actor,
    @Nullable Instant from,
    @Nullable Instant to) {
  public static final AuditQuery ALL = new AuditQuery(null, null, null, null, null);

  public AuditQuery {
    Rules.label("name", name);
    Rules.label("actor", actor);
  }

  /** The entries of one app, key, subscription or source. */
  public static AuditQuery of(Kind kind, String name) {
    return new AuditQuery(kind, name, null, null, null);
  }
}
