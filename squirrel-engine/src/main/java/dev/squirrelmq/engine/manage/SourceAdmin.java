package dev.squirrelmq.engine.manage;

import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import dev.squirrelmq.Source;
import dev.squirrelmq.Sources;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.access.Acting;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.commit.Ledger;
import org.jspecify.annotations.Nullable;

/** An app's sources, for the admin and owners. */
public record SourceAdmin(Acting acting, Transports transports) implements Sources {
  private static final String ACTION = "manage sources";
  private static final int MOST_SOURCES = 1000;

  @Override
  public Saved<Source> put(String name, Source.Settings settings, @Nullable String ifVersion) {
    String app = acting.access().requireOwner(ACTION).app().name();
    Rules.name("source", name);
    transports.requireBroker("a source").check(app, settings);
    Saved<Source> saved =
        acting.change(
            (ledger, access) -> {
              Source before = access.requireOwner(ACTION).app().sources().get(name);
              Named.requireVersion(before == null ? null : before.version(), ifVersion);
              if (before == null || !before.settings().equals(settings)) {
                save(ledger, name, settings, before);
              }
              return new Saved<>(find(ledger.app(), name), before == null);
            });
    transports.awaitArranged(app);
    acting.audit(saved.created() ? "created the source" : "changed the source", name);
    return saved;
  }

  @Override
  public Source get(String name) {
    return find(acting.access().requireOwner(ACTION).app(), name);
  }

  @Override
  public Page<Source> list(Paging paging) {
    return Named.page(
        FormerSources.current(acting.access().requireOwner(ACTION).app()),
        paging,
        source -> true,
        sources -> sources);
  }

  @Override
  public void delete(String name, boolean force, @Nullable String ifVersion) {
    acting.change(
        (ledger, access) -> {
          Source source = find(access.requireOwner(ACTION).app(), name);
          Named.requireVersion(source.version(), ifVersion);
          ledger.reconfigure(
              (tables, version) -> {
                FormerSources.remember(tables, ledger.app().id(), source);
                tables.sources().remove(ledger.app().id(), name);
              });
          return source;
        });
    transports.awaitArranged(acting.caller().app());
    acting.audit("deleted the source", name);
  }

  private static void save(
      Ledger ledger, String name, Source.Settings settings, @Nullable Source before) {
    long appId = ledger.app().id();
    int former = FormerSources.of(ledger.app()).size();
    if (before == null) {
      Named.requireRoom(ledger.app().sources().size() - former, MOST_SOURCES, "sources");
    }
    if (former >= MOST_SOURCES) {
      throw new SquirrelException.Unavailable(
          "broker-away", former + " changes of sources wait for the broker: try again later", null);
    }
    ledger.reconfigure(
        (tables, version) -> {
          if (before != null) {
            FormerSources.remember(tables, appId, before);
          }
          tables.sources().put(appId, new Source(name, settings, version.toString()));
        });
  }

  private static Source find(AppView app, String name) {
    return Named.find(FormerSources.current(app), "source", name);
  }
}
