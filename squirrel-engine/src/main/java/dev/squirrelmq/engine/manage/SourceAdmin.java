package dev.squirrelmq.engine.manage;

import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import dev.squirrelmq.Source;
import dev.squirrelmq.Sources;
import dev.squirrelmq.engine.access.Acting;
import dev.squirrelmq.engine.catalog.AppView;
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
              if (before == null) {
                Named.requireRoom(ledger.app().sources().size(), MOST_SOURCES, "sources");
              } else if (!before.settings().equals(settings)) {
                transports.requireBrokerToUndo("changing a source");
              }
              if (before == null || !before.settings().equals(settings)) {
                ledger.reconfigure(
                    (tables, version) ->
                        tables
                            .sources()
                            .put(
                                ledger.app().id(), new Source(name, settings, version.toString())));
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
        acting.access().requireOwner(ACTION).app().sources(),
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
          transports.requireBrokerToUndo("deleting a source");
          ledger.reconfigure((tables, version) -> tables.sources().remove(ledger.app().id(), name));
          return source;
        });
    transports.awaitArranged(acting.caller().app());
    acting.audit("deleted the source", name);
  }

  private static Source find(AppView app, String name) {
    return Named.find(app.sources(), "source", name);
  }
}
