package dev.squirrelmq.engine.spi.store;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditQuery;
import java.util.List;
import java.util.Map;

/** The audit trails of all apps. */
public interface AuditTable {
  /**
   * The fields of a settings record that are set, as the API writes them. A nested field is named
   * by its path, such as {@code retry.maxAttempts}.
   */
  Map<String, Object> fieldsOf(Object settings);

  void add(AuditRow row);

  void setChanges(long appId, long id, Map<String, AuditEntry.Change> changes);

  /** Newest first. */
  List<AuditRow> find(long appId, AuditQuery query, IdRange range);

  List<Usage> usage();

  /** The oldest entries of one share. */
  List<Size> oldest(long appId, boolean byClient, int limit);

  /** Removes the entries of one share up to and including an id. */
  void removeThrough(long appId, boolean byClient, long id);

  /** What client keys, or all other actors, take of an app's trail. */
  record Usage(long appId, boolean byClient, long bytes, long oldestAt) {}

  /** What one entry takes. */
  record Size(long id, long at, long bytes) {}
}
