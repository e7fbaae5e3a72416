package dev.squirrelmq.engine.manage;

import dev.squirrelmq.App;
import dev.squirrelmq.Apps;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.access.Access;
import dev.squirrelmq.engine.access.Acting;
import dev.squirrelmq.engine.access.Caller;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.commit.Ledger;
import dev.squirrelmq.engine.store.AppRow;
import dev.squirrelmq.engine.store.Counter;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Apps, for the admin. */
public record AppAdmin(Acting acting, Transports transports) implements Apps {
  private static final int MOST_APPS = 10_000;

  @Override
  public Saved<App> put(String name, App.Settings settings, @Nullable String ifVersion) {
    Access.requireAdmin(acting.caller());
    Rules.name("app", name);
    Optional<App> created = Optional.empty();
    if (acting.read(tables -> tables.apps().state(name)).isEmpty()) {
      Named.requireVersion(null, ifVersion);
      // Apps that do not exist have no lock of their own, so they are made under the default's.
      created = in(App.DEFAULT).change((ledger, access) -> create(ledger, name, settings));
    }
    if (created.isPresent() || acting.core().catalog().app(name) == null) {
      refreshed();
    }
    App app =
        created.orElseGet(
            () -> in(name).change((ledger, access) -> replace(ledger, settings, ifVersion)));
    transports.awaitArranged(name);
    acting.audit(created.isPresent() ? "created the app" : "changed the app", name);
    return new Saved<>(app, created.isPresent());
  }

  @Override
  public App get(String name) {
    Access.requireAdmin(acting.caller());
    return view(in(name).access().app().row());
  }

  @Override
  public Page<App> list(Paging paging) {
    Access.requireAdmin(acting.caller());
    return Named.page(
        apps(), paging, app -> true, rows -> rows.stream().map(AppAdmin::view).toList());
  }

  @Override
  public void delete(String name, boolean force, @Nullable String ifVersion) {
    Access.requireAdmin(acting.caller());
    if (name.equals(App.DEFAULT)) {
      throw new SquirrelException.Conflict("default-app", "the app default cannot be deleted");
    }
    in(name)
        .change(
            (ledger, access) -> {
              AppView app = ledger.app();
              Named.requireVersion(app.row().version(), ifVersion);
              Counter.Counts total =
                  ledger.openingCounters().of(app.id()).stream()
                      .map(ledger::counts)
                      .reduce(Counter.Counts.ZERO, Counter.Counts::plus);
              Named.requireEmpty(
                  force, "the app", total.pending(), total.dead(), ledger.scheduled());
              transports.requireBrokerToUndo("deleting an app");
              ledger.reconfigure((tables, version) -> tables.apps().markDeleted(app.id()));
              return app;
            });
    transports.awaitArranged(name);
    acting.audit("deleted the app", name);
  }

  private Optional<App> create(Ledger ledger, String name, App.Settings settings) {
    if (ledger.tables().apps().state(name).isPresent()) {
      return Optional.empty();
    }
    Named.requireRoom(acting.core().catalog().apps().size(), MOST_APPS, "apps");
    // Above all of a deleted namesake's versions, so that every node takes it for the newer.
    long id = ledger.newIdAbove(ledger.tables().apps().lastId());
    AppRow row = new AppRow(id, name, settings, id, id, 0);
    ledger.reconfigure((tables, version) -> tables.apps().put(row));
    return Optional.of(view(row));
  }

  private static App replace(Ledger ledger, App.Settings settings, @Nullable String ifVersion) {
    AppRow before = ledger.app().row();
    Named.requireVersion(before.version(), ifVersion);
    if (!before.settings().equals(settings)) {
      ledger.reconfigure(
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
    }
    return view(ledger.app().row());
  }

  private NavigableMap<String, AppRow> apps() {
    NavigableMap<String, AppRow> apps = new TreeMap<>();
    refreshed().apps().forEach(app -> apps.put(app.name(), app.row()));
    return apps;
  }

  private Catalog refreshed() {
    Catalog catalog = acting.core().catalog();
    Futures.await(catalog.refreshSoon().copy());
    return catalog;
  }

  private Acting in(String app) {
    return new Acting(acting.core(), Caller.admin(app));
  }

  private static App view(AppRow row) {
    return new App(row.name(), row.settings(), Long.toString(row.version()));
  }
}
