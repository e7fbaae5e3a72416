package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.AuditEntry;

/**
 * An entry of the audit trail.
 *
 * @param appId the app whose trail it is in, or {@link #NODE}
 * @param byClient whether a client key made the change
 */
public record AuditRow(long appId, long id, boolean byClient, AuditEntry entry) {
  /** The trail of the changes to apps. It outlasts them, and only the admin reads it. */
  public static final long NODE = 0;
}
