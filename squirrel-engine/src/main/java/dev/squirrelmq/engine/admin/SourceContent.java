package dev.squirrelmq.engine.admin;

import static dev.squirrelmq.TargetSettings.MASK;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.Source;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Masks what a source puts into its messages, for a viewer that may see no body or header. */
final class SourceContent {
  private SourceContent() {}

  static Source mask(Source source) {
    return new Source(
        source.name(),
        mask(source.settings()),
        source.version(),
        source.path(),
        maskedRefusal(source),
        source.paused(),
        source.next(),
        source.graceUntil());
  }

  static AuditEntry mask(AuditEntry entry) {
    if (entry.kind() != AuditEntry.Kind.SOURCE) {
      return entry;
    }
    Map<String, AuditEntry.Change> changes = new LinkedHashMap<>(entry.changes());
    changes.replaceAll(
        (field, change) ->
            field.equals("data") || field.equals("body") || field.startsWith("headers.")
                ? new AuditEntry.Change(
                    change.from() == null ? null : MASK, change.to() == null ? null : MASK)
                : change);
    return new AuditEntry(
        entry.at(), entry.actor(), entry.action(), entry.kind(), entry.name(), changes);
  }

  private static Source.Settings mask(Source.Settings settings) {
    Map<String, String> headers = new LinkedHashMap<>(settings.headers());
    headers.replaceAll((name, value) -> MASK);
    if (settings instanceof Source.Schedule schedule) {
      return new Source.Schedule(
          schedule.cron(),
          schedule.zone(),
          schedule.topic(),
          null,
          schedule.data() == null && schedule.body() == null ? null : MASK,
          schedule.missed(),
          schedule.tenant(),
          headers);
    }
    return settings.withHeaders(headers);
  }

  /** Why a request or a record was refused may quote a header. A wrong signature never does. */
  private static Source.@Nullable Refusal maskedRefusal(Source source) {
    Source.Refusal refusal = source.lastRefusal();
    return refusal != null && !refusal.code().equals("unauthenticated")
        ? new Source.Refusal(refusal.at(), refusal.status(), refusal.code(), MASK)
        : refusal;
  }
}
