package dev.squirrelmq.engine;

import dev.squirrelmq.Apps;
import dev.squirrelmq.AuditEntry;
import dev.squirrelmq.AuditQuery;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Expressions;
import dev.squirrelmq.History;
import dev.squirrelmq.HistoryQuery;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Keys;
import dev.squirrelmq.Overview;
import dev.squirrelmq.Page;
import dev.squirrelmq.Paging;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Published;
import dev.squirrelmq.Sources;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.engine.admin.AppAdmin;
import dev.squirrelmq.engine.admin.AuditAdmin;
import dev.squirrelmq.engine.admin.CallerScope;
import dev.squirrelmq.engine.admin.ExpressionAdmin;
import dev.squirrelmq.engine.admin.KeyAdmin;
import dev.squirrelmq.engine.admin.MessageAdmin;
import dev.squirrelmq.engine.admin.Schedules;
import dev.squirrelmq.engine.admin.SourceAdmin;
import dev.squirrelmq.engine.admin.SubscriptionAdmin;
import dev.squirrelmq.engine.auth.Access;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.connector.Connectors;
import dev.squirrelmq.engine.delivery.Pulls;
import dev.squirrelmq.engine.history.HistoryReader;
import dev.squirrelmq.engine.publish.Publisher;
import dev.squirrelmq.engine.schedule.Requeuer;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.Counter;
import dev.squirrelmq.engine.webhook.Webhooks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One caller's {@link Squirrel}.
 *
 * @param completions where futures complete, if not on the engine's own threads
 */
record Session(Services services, CallerScope scope, @Nullable Executor completions)
    implements Squirrel {
  @Override
  public CompletableFuture<List<Published>> publishAllAsync(List<Envelope> envelopes) {
    return handOver(services.publisher().publish(scope.caller(), List.copyOf(envelopes)));
  }

  @Override
  public MessageAdmin messages() {
    return new MessageAdmin(scope, services.erasureBarrier());
  }

  @Override
  public Subscriptions subscriptions() {
    return new SubscriptionAdmin(
        scope,
        services.connectors(),
        services.publisher(),
        services.requeuer(),
        services.nodeRetention());
  }

  @Override
  public Inlet inlet(String subscription) {
    return new SessionInlet(this, subscription);
  }

  @Override
  public Keys keys() {
    return new KeyAdmin(scope, services.connectors());
  }

  @Override
  public Apps apps() {
    return new AppAdmin(scope, services.connectors());
  }

  @Override
  public Sources sources() {
    return new SourceAdmin(
        scope, services.connectors(), services.webhooks().refusals(), services.schedules());
  }

  @Override
  public Expressions expressions() {
    return new ExpressionAdmin(scope, messages());
  }

  @Override
  public Identity identity() {
    Caller caller = scope.caller();
    return new Identity(
        caller.app(),
        caller.name(),
        caller.isAdmin(),
        scope.access().shownPermissions(),
        services.connectors().mq());
  }

  @Override
  public Overview overview() {
    Access access = scope.access();
    return scope.read(
        tables -> {
          Counter.Counts total =
              tables.counters().of(access.app().id()).stream()
                  .filter(counter -> access.seesDeliveriesOf(counter.subscriptionId()))
                  .map(Counter::counts)
                  .reduce(Counter.Counts.ZERO, Counter.Counts::plus);
          AppState app =
              access.isClient() ? null : tables.apps().state(access.app().name()).orElse(null);
          return new Overview(
              Instant.ofEpochMilli(scope.store().now()),
              app == null ? null : app.published(),
              app == null ? null : app.scheduled(),
              access.shownPending(total),
              total.dead(),
              total.delivered(),
              total.failed());
        });
  }

  @Override
  public History history(HistoryQuery query) {
    Access access = scope.access();
    long now = scope.store().now();
    return scope.read(tables -> new HistoryReader(tables.history(), access, now).read(query));
  }

  @Override
  public Page<AuditEntry> audit(AuditQuery query, Paging paging) {
    return new AuditAdmin(scope).list(query, paging);
  }

  @Override
  public PayloadCodec codec() {
    return services.codec();
  }

  /**
   * Keeps what a user chains to a future off the writer's thread, where it could stop all writing.
   */
  <T> CompletableFuture<T> handOver(CompletableFuture<T> inner) {
    return completions == null
        ? inner
        : inner.whenCompleteAsync((result, failure) -> {}, completions);
  }

  /** What all sessions of an engine share. */
  record Services(
      Publisher publisher,
      Pulls pulls,
      Requeuer requeuer,
      Connectors connectors,
      Webhooks webhooks,
      LongConsumer erasureBarrier,
      Schedules schedules,
      PayloadCodec codec,
      Duration nodeRetention) {}
}
