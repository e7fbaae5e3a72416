package dev.squirrelmq.engine.admin;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditQuery;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.rules.Millis;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.AuditRow;
import dev.squirrelmq.engine.spi.store.IdRange;
import dev.squirrelmq.engine.tx.Ids;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an app's audit trail. */
public record AuditAdmin(CallerScope scope) {
  public Page<AuditEntry> list(AuditQuery query, Paging paging) {
    Access access = scope.access().requireOwnerOrViewer("read the audit trail");
    long appId = access.app().id();
    // Other apps are no business of the default app's keys.
    List<Long> trails =
        scope.caller().isAdmin() && appId == AppRow.DEFAULT_ID
            ? List.of(appId, AuditRow.NODE)
            : List.of(appId);
    long after = query.from() == null ? 0 : Ids.firstAt(Millis.of(query.from())) - 1;
    IdRange range = new IdRange(after, before(paging.cursor()), paging.limit() + 1, true);
    AuditQuery inMillis =
        new AuditQuery(
            query.kind(),
            query.name(),
            query.actor(),
            inMillis(query.from()),
            inMillis(query.to()));
    List<AuditRow> rows =
        scope.read(
            tables ->
                trails.stream()
                    .flatMap(trail -> tables.audit().find(trail, inMillis, range).stream())
                    .sorted(Comparator.comparingLong(AuditRow::id).reversed())
                    .toList());
    return new Page<>(
        rows.stream()
            .limit(paging.limit())
            .map(row -> access.seesBodies() ? row.entry() : SourceContent.mask(row.entry()))
            .toList(),
        rows.size() > paging.limit() ? Long.toString(rows.get(paging.limit() - 1).id()) : null);
  }

  private static long before(@Nullable String cursor) {
    return cursor == null
        ? Long.MAX_VALUE
        : Ids.parse(cursor)
            .orElseThrow(
                () -> Rules.broken("cursor", cursor, "must be the next of an earlier page"));
  }

  private static @Nullable Instant inMillis(@Nullable Instant time) {
    return time == null ? null : Instant.ofEpochMilli(Millis.of(time));
  }
}
