package dev.squirrelmq.engine.admin;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Published;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import dev.squirrelmq.Source;
import dev.squirrelmq.Sources;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.audit.AuditTrail;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Secret;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SecretPath;
import dev.squirrelmq.engine.spi.store.TickCursor;
import dev.squirrelmq.engine.tick.TickMessages;
import dev.squirrelmq.engine.tx.AppTransaction;
import dev.squirrelmq.engine.webhook.WebhookRefusals;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An app's sources, for the admin and owners. Viewers may read them. */
public record SourceAdmin(
    CallerScope scope, Connectors connectors, WebhookRefusals refusals, Schedules schedules)
    implements Sources {
  private static final String ACTION = "manage sources";
  private static final String READING = "read sources";
  private static final int MOST_SOURCES = 1000;
  private static final Duration DEFAULT_GRACE = Duration.ofHours(1);

  @Override
  public Saved<Source> put(String name, Source.Settings given, @Nullable String ifVersion) {
    AppView app = scope.access().requireOwner(ACTION).app();
    Rules.name("source", name);
    check(app, name, given);
    String newSecret = Secret.newPathSecret();
    Saved<Source> saved =
        scope.change(
            (tx, access) -> {
              Source before = access.requireOwner(ACTION).app().sources().get(name);
              NamedResources.requireVersion(before == null ? null : before.version(), ifVersion);
              Source.Settings settings = SourceSecrets.restore(given, before);
              KafkaGrants.require(access, settings, before);
              if (before == null || !before.settings().equals(settings)) {
                save(tx, name, settings, before);
                schedules.saved(tx, name, settings, before);
                new SettingsAudit(tx, access)
                    .source(name, before == null ? null : before.settings(), settings);
              }
              boolean pathIsNew = updateSecretPath(tx, name, settings, newSecret);
              Source shown =
                  SourceSecrets.show(
                      app.name(), find(tx.app(), name), pathIsNew ? newSecret : null);
              return new Saved<>(shown, before == null);
            });
    connectors.awaitArranged(app.name());
    scope.audit(saved.created() ? "created the source" : "changed the source", name);
    return new Saved<>(withState(app, List.of(saved.resource())).get(0), saved.created());
  }

  @Override
  public Source get(String name) {
    Access access = scope.access().requireOwnerOrViewer(READING);
    return shownTo(access, List.of(find(access.app(), name))).get(0);
  }

  @Override
  public Page<Source> list(Paging paging) {
    Access access = scope.access().requireOwnerOrViewer(READING);
    return NamedResources.page(
        FormerSources.current(access.app()),
        paging,
        source -> true,
        sources -> shownTo(access, sources));
  }

  @Override
  public List<String> changedSecrets(String name, Source.Settings settings) {
    AppView app = scope.access().requireOwner(ACTION).app();
    return SourceSecrets.changed(settings, find(app, name).settings());
  }

  @Override
  public Source rotate(String name, @Nullable Duration grace) {
    String secret = Secret.newPathSecret();
    Source rotated =
        scope.change(
            (tx, access) -> {
              AppView app = access.requireOwner(ACTION).app();
              Source source = find(app, name);
              SecretPath old = app.secretPath(name);
              if (old == null) {
                throw new SquirrelException.Conflict(
                    "no-secret-path",
                    "only a webhook source with the scheme path has a secret path; to change a"
                        + " signing secret, set verify.secret");
              }
              long until = NamedResources.graceEnd(grace, DEFAULT_GRACE, tx.now());
              setSecretPath(tx, name, new SecretPath(Secret.hash(secret), old.hash(), until));
              AuditTrail.of(tx, access).recordRotation(AuditEntry.Kind.SOURCE, name, "path");
              return SourceSecrets.show(app.name(), source, secret);
            });
    scope.audit("rotated the source", name);
    return rotated;
  }

  @Override
  public Source pause(String name) {
    return setPaused(name, true);
  }

  @Override
  public Source resume(String name) {
    return setPaused(name, false);
  }

  @Override
  public Published run(String name) {
    AppView app = scope.access().requireOwner(ACTION).app();
    Published published = schedules.run(app.name(), find(app, name), scope.store().now());
    Map<String, AuditEntry.Change> message =
        Map.of("message", new AuditEntry.Change(null, published.id()));
    scope.change(
        (tx, access) ->
            AuditTrail.of(tx, access).record(AuditEntry.Kind.SOURCE, name, "run", message));
    scope.audit("ran the source", name);
    return published;
  }

  @Override
  public void delete(String name, boolean force, @Nullable String ifVersion) {
    scope.change(
        (tx, access) -> {
          Source source = find(access.requireOwner(ACTION).app(), name);
          NamedResources.requireVersion(source.version(), ifVersion);
          tx.reconfigure(
              (tables, version) -> {
                if (hasConnector(source.settings())) {
                  FormerSources.remember(tables, tx.app().id(), source);
                }
                tables.sources().remove(tx.app().id(), name);
              });
          new SettingsAudit(tx, access).source(name, source.settings(), null);
          return source;
        });
    connectors.awaitArranged(scope.caller().app());
    scope.audit("deleted the source", name);
  }

  private Source setPaused(String name, boolean paused) {
    AppView app =
        scope.change(
            (tx, access) -> {
              if (schedules.setPaused(tx, find(access.requireOwner(ACTION).app(), name), paused)) {
                AuditTrail.of(tx, access).recordPaused(AuditEntry.Kind.SOURCE, name, paused, null);
              }
              return tx.app();
            });
    scope.audit(paused ? "paused the source" : "resumed the source", name);
    return view(app, List.of(find(app, name))).get(0);
  }

  private void check(AppView app, String name, Source.Settings settings) {
    Rules.notReserved("topic", settings.topic());
    if (hasConnector(settings)) {
      connectors.check(app.name(), settings);
    } else if (settings instanceof Source.Webhook webhook) {
      checkExpression(app, "topicFrom", webhook.topicFrom());
      checkExpression(app, "idempotencyKeyFrom", webhook.idempotencyKeyFrom());
    } else if (settings instanceof Source.Schedule schedule) {
      schedules.check(new TickMessages(app.name(), name, schedule), scope.store().now());
    }
  }

  private void checkExpression(AppView app, String field, @Nullable String expression) {
    if (expression != null) {
      scope.evaluator().checkText(app.id(), field, expression);
    }
  }

  /** The engine serves webhooks and schedules itself. */
  private static boolean hasConnector(Source.Settings settings) {
    return !(settings instanceof Source.Webhook || settings instanceof Source.Schedule);
  }

  /** Gives the source a secret path or takes it away, as needed. Returns true if it gave one. */
  private static boolean updateSecretPath(
      AppTransaction tx, String name, Source.Settings settings, String secret) {
    boolean needed = SourceSecrets.needsSecretPath(settings);
    if (needed == (tx.app().secretPath(name) != null)) {
      return false;
    }
    setSecretPath(tx, name, needed ? new SecretPath(Secret.hash(secret), null, 0) : null);
    return needed;
  }

  private static void setSecretPath(AppTransaction tx, String name, @Nullable SecretPath path) {
    tx.reconfigure((tables, version) -> tables.sources().setSecretPath(tx.app().id(), name, path));
  }

  private List<Source> shownTo(Access access, List<Source> stored) {
    List<Source> sources = view(access.app(), stored);
    return access.seesBodies() ? sources : sources.stream().map(SourceContent::mask).toList();
  }

  private List<Source> view(AppView app, List<Source> stored) {
    return withState(
        app, stored.stream().map(source -> SourceSecrets.show(app.name(), source, null)).toList());
  }

  private List<Source> withState(AppView app, List<Source> sources) {
    Map<String, TickCursor> cursors = new HashMap<>();
    scope
        .read(tables -> tables.sources().cursors(app.id(), Pending.NEVER))
        .forEach(cursor -> cursors.put(cursor.source(), cursor));
    long now = scope.store().now();
    return withRefusals(app, sources).stream()
        .map(
            source ->
                source.settings() instanceof Source.Schedule
                    ? schedules.show(source, cursors.get(source.name()), now)
                    : source)
        .toList();
  }

  private List<Source> withRefusals(AppView app, List<Source> sources) {
    Map<String, Source.Refusal> stored = scope.read(tables -> tables.sources().refusals(app.id()));
    return sources.stream()
        .map(
            source ->
                source.settings() instanceof Source.Webhook || hasConnector(source.settings())
                    ? new Source(
                        source.name(),
                        source.settings(),
                        source.version(),
                        source.path(),
                        refusals.latest(app.id(), source.name(), stored.get(source.name())),
                        null,
                        null,
                        graceUntil(app.secretPath(source.name())))
                    : source)
        .toList();
  }

  private @Nullable Instant graceUntil(@Nullable SecretPath path) {
    return path == null ? null : NamedResources.graceUntil(path.oldUntil(), scope.store().now());
  }

  private static void save(
      AppTransaction tx, String name, Source.Settings settings, @Nullable Source before) {
    long appId = tx.app().id();
    int former = FormerSources.of(tx.app()).size();
    if (before == null) {
      NamedResources.requireRoom(tx.app().sources().size() - former, MOST_SOURCES, "sources");
    }
    if (former >= MOST_SOURCES && hasConnector(settings)) {
      throw new SquirrelException.Unavailable(
          "broker-away", former + " changes of sources wait for the broker: try again later", null);
    }
    tx.reconfigure(
        (tables, version) -> {
          if (before != null && hasConnector(before.settings())) {
            FormerSources.remember(tables, appId, before);
          }
          tables.sources().put(appId, new Source(name, settings, version.toString()));
        });
  }

  private static Source find(AppView app, String name) {
    return NamedResources.find(FormerSources.current(app), "source", name);
  }
}
