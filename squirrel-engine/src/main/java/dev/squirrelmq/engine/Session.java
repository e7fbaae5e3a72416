package dev.squirrelmq.engine;

import dev.squirrelmq.Apps;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Identity;
import dev.squirrelmq.Inlet;
import dev.squirrelmq.Keys;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Overview;
import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Published;
import dev.squirrelmq.Sources;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.engine.access.Access;
import dev.squirrelmq.engine.access.Acting;
import dev.squirrelmq.engine.access.Caller;
import dev.squirrelmq.engine.manage.AppAdmin;
import dev.squirrelmq.engine.manage.KeyAdmin;
import dev.squirrelmq.engine.manage.SourceAdmin;
import dev.squirrelmq.engine.manage.SubscriptionAdmin;
import dev.squirrelmq.engine.manage.Transports;
import dev.squirrelmq.engine.publish.Publisher;
import dev.squirrelmq.engine.pull.Pulls;
import dev.squirrelmq.engine.store.AppState;
import dev.squirrelmq.engine.store.Counter;
import dev.squirrelmq.engine.trace.MessageAdmin;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One caller's {@link Squirrel}.
 *
 * @param completions where futures complete, if not on the engine's own threads
 */
record Session(Services services, Acting acting, @Nullable Executor completions)
    implements Squirrel {
  @Override
  public CompletableFuture<List<Published>> publishAllAsync(List<Envelope> envelopes) {
    return handOver(services.publisher().publish(acting.caller(), List.copyOf(envelopes)));
  }

  @Override
  public Messages messages() {
    return new MessageAdmin(acting);
  }

  @Override
  public Subscriptions subscriptions() {
    return new SubscriptionAdmin(acting, services.transports(), services.publisher());
  }

  @Override
  public Inlet inlet(String subscription) {
    return new SessionInlet(this, subscription);
  }

  @Override
  public Keys keys() {
    return new KeyAdmin(acting, services.transports());
  }

  @Override
  public Apps apps() {
    return new AppAdmin(acting, services.transports());
  }

  @Override
  public Sources sources() {
    return new SourceAdmin(acting, services.transports());
  }

  @Override
  public Identity identity() {
    Caller caller = acting.caller();
    return new Identity(
        caller.app(),
        caller.name(),
        caller.isAdmin(),
        acting.access().permissions(),
        services.transports().mq());
  }

  @Override
  public Overview overview() {
    Access access = acting.access();
    return acting.read(
        tables -> {
          Counter.Counts total =
              tables.counters().of(access.app().id()).stream()
                  .filter(counter -> access.seesDeliveriesOf(counter.subscriptionId()))
                  .map(Counter::counts)
                  .reduce(Counter.Counts.ZERO, Counter.Counts::plus);
          AppState app =
              access.isClient() ? null : tables.apps().state(access.app().name()).orElse(null);
          return new Overview(
              Instant.ofEpochMilli(acting.core().store().now()),
              app == null ? null : app.published(),
              app == null ? null : app.scheduled(),
              total.pending(),
              total.dead(),
              total.delivered(),
              total.failed());
        });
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
  record Services(Publisher publisher, Pulls pulls, Transports transports, PayloadCodec codec) {}
}
