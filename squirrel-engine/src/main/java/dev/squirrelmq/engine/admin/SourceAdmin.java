package dev.squirrelmq.engine.admin;

import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import dev.squirrelmq.Source;
import dev.squirrelmq.Sources;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.tx.AppTransaction;
import org.jspecify.annotations.Nullable;

/** An app's sources, for the admin and owners. */
public record SourceAdmin(CallerScope scope, Connectors connectors) implements Sources {
  private static final String ACTION = "manage sources";
  private static final int MOST_SOURCES = 1000;

  @Override
  public Saved<Source> put(String name, Source.Settings settings, @Nullable String ifVersion) {
    String app = scope.access().requireOwner(ACTION).app().name();
    Rules.name("source", name);
    connectors.check(app, settings);
    Saved<Source> saved =
        scope.change(
            (tx, access) -> {
              Source before = access.requireOwner(ACTION).app().sources().get(name);
              NamedResources.requireVersion(before == null ? null : before.version(), ifVersion);
              if (before == null || !before.settings().equals(settings)) {
                save(tx, name, settings, before);
              }
              return new Saved<>(find(tx.app(), name), before == null);
            });
    connectors.awaitArranged(app);
    scope.audit(saved.created() ? "created the source" : "changed the source", name);
    return saved;
  }

  @Override
  public Source get(String name) {
    return find(scope.access().requireOwner(ACTION).app(), name);
  }

  @Override
  public Page<Source> list(Paging paging) {
    return NamedResources.page(
        FormerSources.current(scope.access().requireOwner(ACTION).app()),
        paging,
        source -> true,
        sources -> sources);
  }

  @Override
  public void delete(String name, boolean force, @Nullable String ifVersion) {
    scope.change(
        (tx, access) -> {
          Source source = find(access.requireOwner(ACTION).app(), name);
          NamedResources.requireVersion(source.version(), ifVersion);
          tx.reconfigure(
              (tables, version) -> {
                FormerSources.remember(tables, tx.app().id(), source);
                tables.sources().remove(tx.app().id(), name);
              });
          return source;
        });
    connectors.awaitArranged(scope.caller().app());
    scope.audit("deleted the source", name);
  }

  private static void save(
      AppTransaction tx, String name, Source.Settings settings, @Nullable Source before) {
    long appId = tx.app().id();
    int former = FormerSources.of(tx.app()).size();
    if (before == null) {
      NamedResources.requireRoom(tx.app().sources().size() - former, MOST_SOURCES, "sources");
    }
    if (former >= MOST_SOURCES) {
      throw new SquirrelException.Unavailable(
          "broker-away", former + " changes of sources wait for the broker: try again later", null);
    }
    tx.reconfigure(
        (tables, version) -> {
          if (before != null) {
            FormerSources.remember(tables, appId, before);
          }
          tables.sources().put(appId, new Source(name, settings, version.toString()));
        });
  }

  private static Source find(AppView app, String name) {
    return NamedResources.find(FormerSources.current(app), "source", name);
  }
}
