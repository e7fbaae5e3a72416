package dev.squirrelmq.engine.audit;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditEntry.Change;
import dev.squirrelmq.AuditEntry.Kind;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.AuditRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Records what one actor does, in the transaction that does it. */
public final class AuditTrail {
  /** The characters kept of a value. Any expression or URL fits. */
  private static final int VALUE_LENGTH = 16 * 1024;

  private final AppTransaction tx;
  private final String actor;
  private final boolean byClient;

  private AuditTrail(AppTransaction tx, String actor, boolean byClient) {
    this.tx = tx;
    this.actor = actor;
    this.byClient = byClient;
  }

  public static AuditTrail of(AppTransaction tx, Access access) {
    return new AuditTrail(tx, access.caller().name(), access.isClient());
  }

  /** For what Squirrel does by itself. */
  public static AuditTrail ofSquirrel(AppTransaction tx) {
    return new AuditTrail(tx, AuditEntry.SQUIRREL, false);
  }

  /** Records an action in this app, and returns the entry's id. The changes must hold no secret. */
  public long record(Kind kind, String name, String action, Map<String, Change> changes) {
    return recordIn(tx.app().id(), kind, name, action, changes);
  }

  /** The same in another trail. */
  public long recordIn(
      long appId, Kind kind, String name, String action, Map<String, Change> changes) {
    AuditEntry entry =
        new AuditEntry(Instant.ofEpochMilli(tx.now()), actor, action, kind, name, bounded(changes));
    AuditRow row = new AuditRow(appId, tx.newId(), byClient, entry);
    tx.flushAndUpdate(tables -> tables.audit().add(row));
    return row.id();
  }

  /** Records a pause or a resume, with a reason if no call asked for it. */
  public void recordPaused(Kind kind, String name, boolean paused, @Nullable String reason) {
    Map<String, Change> changes = new LinkedHashMap<>();
    changes.put("paused", new Change(!paused, paused));
    if (reason != null) {
      changes.put("reason", new Change(null, reason));
    }
    record(kind, name, paused ? "pause" : "resume", changes);
  }

  /** Records that a secret was replaced. */
  public void recordRotation(Kind kind, String name, String field) {
    record(
        kind, name, "rotate", Map.of(field, new Change(TargetSettings.MASK, TargetSettings.MASK)));
  }

  void amend(long entryId, Map<String, Change> changes) {
    tx.flushAndUpdate(
        tables -> tables.audit().setChanges(tx.app().id(), entryId, bounded(changes)));
  }

  private static Map<String, Change> bounded(Map<String, Change> changes) {
    Map<String, Change> bounded = new LinkedHashMap<>(changes);
    bounded.replaceAll((field, change) -> new Change(bounded(change.from()), bounded(change.to())));
    return bounded;
  }

  private static @Nullable Object bounded(@Nullable Object value) {
    String text = String.valueOf(value);
    return text.codePointCount(0, text.length()) <= VALUE_LENGTH
        ? value
        : text.substring(0, text.offsetByCodePoints(0, VALUE_LENGTH)) + "…";
  }
}
