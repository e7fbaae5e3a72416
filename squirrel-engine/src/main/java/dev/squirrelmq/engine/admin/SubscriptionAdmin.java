package dev.squirrelmq.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.DeadGroup;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.DeliverySummary;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.Published;
import dev.squirrelmq.Rules;
import dev.squirrelmq.Saved;
import dev.squirrelmq.Selection;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.audit.AuditTrail;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Secret;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.expression.Pipeline;
import dev.squirrelmq.engine.publish.Publisher;
import dev.squirrelmq.engine.schedule.Requeuer;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.SubscriptionRow;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The subscriptions that a caller may use. */
public record SubscriptionAdmin(
    CallerScope scope,
    Connectors connectors,
    Publisher publisher,
    Requeuer requeuer,
    Duration nodeRetention)
    implements Subscriptions {
  private static final Duration DEFAULT_GRACE = Duration.ofHours(24);

  @Override
  public Saved<Subscription> put(
      String name, SubscriptionSettings settings, @Nullable String ifVersion) {
    return edit(name, settings, edit -> edit.put(settings, ifVersion));
  }

  @Override
  public Saved<Subscription> declare(String name, SubscriptionSettings settings) {
    return edit(name, settings, edit -> edit.declare(settings));
  }

  @Override
  public Subscription get(String name) {
    Access access = scope.access();
    return view(access.app(), access.subscription(name));
  }

  @Override
  public Page<Subscription> list(Paging paging) {
    Access access = scope.access();
    return NamedResources.page(
        access.app().subscriptions(),
        paging,
        access::sees,
        rows -> SubscriptionViews.read(scope, connectors, access.app(), rows));
  }

  @Override
  public void delete(String name, boolean force, @Nullable String ifVersion) {
    scope.change(
        (tx, access) -> {
          SubscriptionRow subscription = access.subscription(name);
          NamedResources.requireVersion(subscription.version(), ifVersion);
          Counter.Counts counts =
              requireNonNull(
                  tx.counters().counts(List.of(subscription.id())).get(subscription.id()));
          NamedResources.requireEmpty(
              force, "the subscription", access.shownPending(counts), counts.dead(), 0);
          tx.reconfigure(
              (tables, version) -> tables.subscriptions().put(subscription.asDeleted(version)));
          new SettingsAudit(tx, access).subscription(name, subscription, null);
          return subscription;
        });
    scope.audit("deleted the subscription", name);
  }

  @Override
  public List<String> changedSecrets(String name, SubscriptionSettings settings) {
    Access access = scope.access().requireWriter();
    SubscriptionRow present = access.subscription(name);
    // A client key must not test guesses against secrets that another key has set.
    boolean mayCompare = !access.isClient() || present.targetSetBy() == access.caller().keyId();
    return TargetSecrets.changed(
        settings.target(), mayCompare ? present.settings().target() : TargetSettings.pull());
  }

  @Override
  public Subscription pause(String name) {
    return revise(
        name,
        "paused the subscription",
        (subscription, version) -> subscription.withPaused(true, version));
  }

  @Override
  public Subscription resume(String name) {
    return revise(
        name,
        "resumed the subscription",
        (subscription, version) -> subscription.withPaused(false, version));
  }

  @Override
  public Subscription rotateSecret(String name, @Nullable Duration grace) {
    if (!scope.access().requireWriter().subscription(name).settings().target().signed()) {
      throw new SquirrelException.Conflict(
          "not-push",
          "the subscription " + Rules.quote(name) + " has no http target, and so no secret");
    }
    long graceEnd = NamedResources.graceEnd(grace, DEFAULT_GRACE, scope.store().now());
    String secret = Secret.newSigningSecret();
    return revise(
        name,
        "rotated the secret of",
        (subscription, version) ->
            subscription.withSecrets(
                new SubscriptionRow.Secrets(secret, subscription.secrets().current(), graceEnd),
                version));
  }

  @Override
  public long redrive(String name, Selection selection) {
    return sweep(name, selection, "redrove", new BulkAction.Redrive());
  }

  @Override
  public long retryNow(String name, Selection selection) {
    return sweep(name, selection, "retried", new BulkAction.RetryNow());
  }

  @Override
  public long discard(String name, DeliveryState state, Selection selection) {
    if (state != DeliveryState.DEAD && state != DeliveryState.PENDING) {
      throw Rules.broken(
          "state",
          state.name().toLowerCase(Locale.ROOT).replace('_', '-'),
          "must be dead or pending");
    }
    return sweep(
        name,
        selection,
        "discarded",
        state == DeliveryState.DEAD
            ? new BulkAction.DiscardDead()
            : new BulkAction.DiscardPending());
  }

  @Override
  public long replay(String name, Selection selection, boolean again) {
    Access access = scope.access().requireWriter();
    Replay replay =
        new Replay(
            scope.store(),
            nodeRetention,
            access,
            access.subscription(name),
            selection.topic(),
            again);
    return sweep(name, selection, "replayed", replay);
  }

  @Override
  public Page<DeliverySummary> deliveries(
      String name, @Nullable DeliveryState state, Paging paging) {
    Access access = scope.access();
    SubscriptionRow subscription = access.subscription(name);
    Page<DeliverySummary> page =
        SealedCursors.page(
            scope,
            access,
            paging,
            opened ->
                scope.read(
                    tables ->
                        new DeliveryList(
                                tables,
                                new KeyView(tables, access, scope.evaluator()),
                                subscription.id())
                            .page(state, opened)));
    return new Redaction(access, subscription).deliveries(page);
  }

  @Override
  public List<DeadGroup> deadGroups(String name) {
    Access access = scope.access();
    SubscriptionRow subscription = access.subscription(name);
    return new Redaction(access, subscription)
        .deadGroups(
            scope.read(
                tables -> tables.finished().deadGroups(subscription.id(), Limits.DEAD_GROUPS)));
  }

  @Override
  public List<DeadGroup> deadGroupsByResponse(String name) {
    Access access = scope.access();
    SubscriptionRow subscription = access.subscription(name);
    return new Redaction(access, subscription)
        .deadGroups(
            scope.read(
                tables ->
                    tables.finished().deadGroupsByResponse(subscription.id(), Limits.DEAD_GROUPS)));
  }

  @Override
  public Published test(String name, Envelope envelope) {
    Access access = scope.access().requireWriter();
    return Futures.await(publisher.test(access, access.subscription(name), envelope)).get(0);
  }

  @Override
  public List<String> matching(String topic, @Nullable String tenant) {
    return matching(topic, tenant, filter -> Map.of());
  }

  @Override
  public List<String> matchingWithAnyHeaders(String topic, @Nullable String tenant) {
    return matching(topic, tenant, SubscriptionSettings.Filter::headers);
  }

  private List<String> matching(
      String topic,
      @Nullable String tenant,
      Function<SubscriptionSettings.Filter, Map<String, String>> headersFor) {
    Rules.topic("topic", topic);
    Rules.label("tenant", tenant);
    Access access = scope.access();
    return access.app().router().match(topic).stream()
        .filter(
            row -> {
              SubscriptionSettings.Filter filter = row.settings().filter();
              return Access.receives(
                  access.app(),
                  row,
                  topic,
                  tenant,
                  filter == null ? Map.of() : headersFor.apply(filter));
            })
        .filter(access::sees)
        .map(SubscriptionRow::name)
        .sorted()
        .toList();
  }

  private Saved<Subscription> edit(
      String name,
      SubscriptionSettings requested,
      Function<SubscriptionEdit, SubscriptionEdit.Result> change) {
    Access known = scope.access().requireWriter();
    scope
        .evaluator()
        .check(Pipeline.ofCaller(known).party(), "filter.when", Pipeline.Step.of(requested));
    checkWithConnector(known, name, requested.target());
    SubscriptionEdit.Result result =
        scope.change(
            known.app().id(),
            1,
            (tx, access) -> change.apply(new SubscriptionEdit(tx, access, connectors, name)));
    SubscriptionRow before = result.before();
    if (before != null && result.needsFollowUp()) {
      followUp(before, result.after());
      endFollowUp(result.after());
    }
    if (connectors.isBroker(result.after().settings().target())) {
      connectors.awaitArranged(known.app().name());
    }
    if (!result.after().equals(before)) {
      scope.audit(before == null ? "created the subscription" : "changed the subscription", name);
    }
    return new Saved<>(view(result.app(), result.after()), before == null);
  }

  /**
   * Frees the deliveries that wait for something that the settings have done away with. It goes by
   * the new settings where it can, so that repeating a put completes one that was cut short.
   */
  private void followUp(SubscriptionRow before, SubscriptionRow after) {
    TargetSettings target = after.settings().target();
    boolean receiptsStillCome = target.receipts() && target.equals(before.settings().target());
    if (!receiptsStillCome) {
      Futures.await(requeuer.all(after, Pending.Stage.AWAITING_RECEIPT, scope.store().now()));
    }
    if (after.settings().onDead() == SubscriptionSettings.OnDead.SKIP) {
      new BulkRun(scope, after, Selection.everything(), new BulkAction.Unblock()).count();
    }
  }

  /** A later change of the settings has its own follow-up, which may not be finished. */
  private void endFollowUp(SubscriptionRow followed) {
    scope.change(
        followed.appId(),
        1,
        (tx, access) -> {
          SubscriptionRow current = tx.app().subscription(followed.id());
          if (current != null && current.version() == followed.version()) {
            tx.flushAndUpdate(tables -> tables.counters().setNeedsFollowUp(followed.id(), false));
          }
          return followed;
        });
  }

  /** This runs before the app is locked, since it may be slow. The edit checks rights and masks. */
  private void checkWithConnector(Access access, String name, TargetSettings target) {
    SubscriptionRow existing = access.app().subscriptions().get(name);
    TargetSettings earlier =
        existing != null && access.sees(existing)
            ? existing.settings().target()
            : TargetSettings.pull();
    boolean allowed = !access.isClient() || !connectors.isBroker(target);
    if (allowed && TargetSecrets.canRestore(target, earlier)) {
      connectors.check(access.app().name(), TargetSecrets.restore(target, earlier));
    }
  }

  private Subscription revise(
      String name, String action, BiFunction<SubscriptionRow, Long, SubscriptionRow> revision) {
    AppView app =
        scope.change(
            (tx, access) -> {
              SubscriptionRow subscription = access.subscription(name);
              tx.reconfigure(
                  (tables, version) ->
                      tables.subscriptions().put(revision.apply(subscription, version)));
              recordRevision(
                  AuditTrail.of(tx, access),
                  subscription,
                  requireNonNull(tx.app().subscription(subscription.id())));
              return tx.app();
            });
    scope.audit(action, name);
    return view(app, requireNonNull(app.subscriptions().get(name)));
  }

  private static void recordRevision(
      AuditTrail trail, SubscriptionRow before, SubscriptionRow after) {
    if (before.paused() != after.paused()) {
      trail.recordPaused(AuditEntry.Kind.SUBSCRIPTION, after.name(), after.paused(), null);
    } else if (!before.secrets().equals(after.secrets())) {
      trail.recordRotation(AuditEntry.Kind.SUBSCRIPTION, after.name(), "secret");
    }
  }

  private long sweep(String name, Selection selection, String verb, BulkAction action) {
    SubscriptionRow subscription = scope.access().requireWriter().subscription(name);
    long count = new BulkRun(scope, subscription, selection, action).count();
    if (!selection.dryRun()) {
      scope.audit(verb + " " + count + " of the subscription", name);
    }
    return count;
  }

  private Subscription view(AppView app, SubscriptionRow row) {
    return SubscriptionViews.read(scope, connectors, app, List.of(row)).get(0);
  }
}
