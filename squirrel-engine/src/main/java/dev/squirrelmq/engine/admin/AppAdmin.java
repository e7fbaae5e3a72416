package dev.squirrelmq.engine.admin;

import dev.squirrelmq.App;
import dev.squirrelmq.Apps;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.spi.store.AppRow;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.tx.AppTransaction;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Apps, for the admin. */
public record AppAdmin(CallerScope scope, Connectors connectors) implements Apps {
  private static final int MOST_APPS = 10_000;

  @Override
  public Saved<App> put(String name, App.Settings settings, @Nullable String ifVersion) {
    Access.requireAdmin(scope.caller());
    Rules.name("app", name);
    Optional<App> created = Optional.empty();
    if (scope.read(tables -> tables.apps().state(name)).isEmpty()) {
      NamedResources.requireVersion(null, ifVersion);
      // Apps that do not exist have no lock of their own, so they are made under the default's.
      created = in(App.DEFAULT).change((tx, access) -> create(tx, access, name, settings));
    }
    if (created.isPresent() || scope.catalog().app(name) == null) {
      refreshed();
    }
    App app =
        created.orElseGet(
            () -> in(name).change((tx, access) -> replace(tx, access, settings, ifVersion)));
    connectors.awaitArranged(name);
    scope.audit(created.isPresent() ? "created the app" : "changed the app", name);
    return new Saved<>(app, created.isPresent());
  }

  @Override
  public App get(String name) {
    Access.requireAdmin(scope.caller());
    return view(in(name).access().app().row());
  }

  @Override
  public Page<App> list(Paging paging) {
    Access.requireAdmin(scope.caller());
    return NamedResources.page(
        apps(), paging, app -> true, rows -> rows.stream().map(AppAdmin::view).toList());
  }

  @Override
  public void delete(String name, boolean force, @Nullable String ifVersion) {
    Access.requireAdmin(scope.caller());
    if (name.equals(App.DEFAULT)) {
      throw new SquirrelException.Conflict("default-app", "the app default cannot be deleted");
    }
    in(name)
        .change(
            (tx, access) -> {
              AppView app = tx.app();
              NamedResources.requireVersion(app.row().version(), ifVersion);
              Counter.Counts total = tx.counters().total();
              NamedResources.requireEmpty(
                  force, "the app", total.pending(), total.dead(), tx.scheduled());
              connectors.requireCanForget(name);
              new SettingsAudit(tx, access).app(app.row(), app.row().settings(), null);
              tx.reconfigure((tables, version) -> tables.apps().markDeleted(app.id()));
              return app;
            });
    connectors.awaitArranged(name);
    scope.audit("deleted the app", name);
  }

  private Optional<App> create(
      AppTransaction tx, Access access, String name, App.Settings settings) {
    if (tx.flushAndQuery(tables -> tables.apps().state(name)).isPresent()) {
      return Optional.empty();
    }
    NamedResources.requireRoom(scope.catalog().apps().size(), MOST_APPS, "apps");
    // Above all of a deleted namesake's versions, so that every node takes it for the newer.
    long id = tx.newIdAbove(tx.flushAndQuery(tables -> tables.apps().lastId()));
    AppRow row = new AppRow(id, name, settings, id, id, 0);
    tx.reconfigure((tables, version) -> tables.apps().put(row));
    new SettingsAudit(tx, access).app(row, null, settings);
    return Optional.of(view(row));
  }

  private static App replace(
      AppTransaction tx, Access access, App.Settings settings, @Nullable String ifVersion) {
    AppRow before = tx.app().row();
    NamedResources.requireVersion(before.version(), ifVersion);
    if (!before.settings().equals(settings)) {
      KafkaGrants.requireUnused(tx.app(), settings);
      tx.reconfigure(
          (tables, version) ->
              tables
                  .apps()
                  .put(
                      new AppRow(
                          before.id(),
                          before.name(),
                          settings,
                          version,
                          version,
                          before.prunedVersion())));
      new SettingsAudit(tx, access).app(before, before.settings(), settings);
    }
    return view(tx.app().row());
  }

  private NavigableMap<String, AppRow> apps() {
    NavigableMap<String, AppRow> apps = new TreeMap<>();
    refreshed().apps().forEach(app -> apps.put(app.name(), app.row()));
    return apps;
  }

  private Catalog refreshed() {
    Catalog catalog = scope.catalog();
    Futures.await(catalog.refreshSoon().copy());
    return catalog;
  }

  private CallerScope in(String app) {
    return new CallerScope(
        scope.store(),
        scope.catalog(),
        scope.writer(),
        scope.evaluator(),
        new Caller(app, Caller.ADMIN_ID, scope.caller().name()));
  }

  private static App view(AppRow row) {
    return new App(row.name(), row.settings(), Long.toString(row.version()));
  }
}
