package dev.squirrelmq.engine.admin;

import dev.squirrelmq.App;
import dev.squirrelmq.AuditEntry.Change;
import dev.squirrelmq.AuditEntry.Kind;
import dev.squirrelmq.Key;
import dev.squirrelmq.Source;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.engine.audit.AuditTrail;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.AuditRow;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records changes of settings in the audit trail. A null stands for something that does not exist,
 * before its creation or after its deletion. Equal settings make no entry.
 */
record SettingsAudit(AppTransaction tx, Access access) {
  /** Any app but the default is also recorded in the node's trail, which outlasts it. */
  void app(AppRow app, App.@Nullable Settings before, App.@Nullable Settings after) {
    Map<String, Change> changes = changes(before, after, settings -> settings);
    AuditTrail trail = AuditTrail.of(tx, access);
    trail.recordIn(app.id(), Kind.APP, app.name(), action(before, after), changes);
    if (app.id() != AppRow.DEFAULT_ID) {
      trail.recordIn(AuditRow.NODE, Kind.APP, app.name(), action(before, after), changes);
    }
  }

  void key(String name, Key.@Nullable Settings before, Key.@Nullable Settings after) {
    record(Kind.KEY, name, before, after, settings -> settings);
  }

  void subscription(
      String name, @Nullable SubscriptionRow before, @Nullable SubscriptionRow after) {
    record(
        Kind.SUBSCRIPTION,
        name,
        withOwner(before),
        withOwner(after),
        settings -> settings.toBuilder().target(settings.target().withoutSecrets()).build());
  }

  void source(String name, Source.@Nullable Settings before, Source.@Nullable Settings after) {
    record(Kind.SOURCE, name, before, after, SourceSecrets::mask);
  }

  private <T> void record(
      Kind kind, String name, @Nullable T before, @Nullable T after, UnaryOperator<T> mask) {
    if (!Objects.equals(before, after)) {
      AuditTrail.of(tx, access)
          .record(kind, name, action(before, after), changes(before, after, mask));
    }
  }

  /** Compares the real values and records the masked, so a replaced secret shows as changed. */
  private <T> Map<String, Change> changes(
      @Nullable T before, @Nullable T after, UnaryOperator<T> mask) {
    Map<String, Object> from = fields(before, settings -> settings);
    Map<String, Object> to = fields(after, settings -> settings);
    Map<String, Object> maskedFrom = fields(before, mask);
    Map<String, Object> maskedTo = fields(after, mask);
    Map<String, Change> changes = new LinkedHashMap<>();
    Stream.concat(to.keySet().stream(), from.keySet().stream())
        .filter(field -> !Objects.equals(from.get(field), to.get(field)))
        .forEach(
            field -> changes.put(field, new Change(maskedFrom.get(field), maskedTo.get(field))));
    return changes;
  }

  private <T> Map<String, Object> fields(@Nullable T settings, UnaryOperator<T> view) {
    return settings == null
        ? Map.of()
        : tx.flushAndQuery(tables -> tables.audit().fieldsOf(view.apply(settings)));
  }

  private @Nullable SubscriptionSettings withOwner(@Nullable SubscriptionRow row) {
    return row == null
        ? null
        : row.settings().toBuilder()
            .owner(SubscriptionViews.ownerName(access.app(), row.ownerId()))
            .build();
  }

  private static String action(@Nullable Object before, @Nullable Object after) {
    if (before == null) {
      return "create";
    }
    return after == null ? "delete" : "update";
  }
}
