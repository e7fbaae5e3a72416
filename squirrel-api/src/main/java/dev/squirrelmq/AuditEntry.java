package dev.squirrelmq;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One change in the audit trail.
 *
 * @param actor a key's name, a person, {@code admin}, or {@link #SQUIRREL}
 * @param action such as {@code create}, {@code update}, {@code delete}, {@code pause} or {@code
 *     redrive}
 * @param changes by the field's path, such as {@code retry.maxAttempts}; secrets are masked
 */
public record AuditEntry(
    Instant at, String actor, String action, Kind kind, String name, Map<String, Change> changes) {
  /** The actor of what Squirrel does by itself. No key can have this name. */
  public static final String SQUIRREL = Rules.RESERVED_WORD;

  /** What was changed. */
  public enum Kind {
    APP,
    KEY,
    SUBSCRIPTION,
    SOURCE,
    MESSAGE
  }

  /**
   * A field before and after, as in JSON: a string, number, boolean, list or map, or null if unset.
   */
  public record Change(@Nullable Object from, @Nullable Object to) {}
}
