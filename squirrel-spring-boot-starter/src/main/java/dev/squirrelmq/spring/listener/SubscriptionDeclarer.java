package dev.squirrelmq.spring.listener;

import dev.squirrelmq.Envelope;
import dev.squirrelmq.Futures;
import dev.squirrelmq.Published;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.Subscriptions;
import dev.squirrelmq.client.ForwardingSquirrel;
import dev.squirrelmq.client.internal.DaemonThreads;
import dev.squirrelmq.spring.setup.NodeConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Creates the listeners' subscriptions before the application can publish. If Squirrel is down the
 * application starts all the same, and they are created as soon as it is back.
 */
public final class SubscriptionDeclarer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(SubscriptionDeclarer.class);
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final ConfigurableListableBeanFactory beans;
  private final NodeConnection connection;
  private final Function<ListenerMethod, ListenerDefinition> reader;
  private final Duration patience;
  private final Map<String, Entry> byMethod = new LinkedHashMap<>();
  private final ScheduledExecutorService retries = DaemonThreads.timer("squirrel-declare");
  private volatile CompletableFuture<?> allDeclared = CompletableFuture.completedFuture(null);

  SubscriptionDeclarer(
      ConfigurableListableBeanFactory beans,
      NodeConnection connection,
      Function<ListenerMethod, ListenerDefinition> reader,
      Duration patience) {
    this.beans = beans;
    this.connection = connection;
    this.reader = reader;
    this.patience = patience;
    declareAll();
  }

  /** A listener and its subscription, which may not exist yet. */
  record Entry(
      ListenerMethod method,
      ListenerDefinition declaration,
      CompletableFuture<Subscription> declared) {}

  /**
   * Declares the subscriptions of newly found listeners, and returns all listeners. Some are found
   * only after their bean is made, for example if its factory method returns an interface.
   */
  synchronized List<Entry> declareAll() {
    List<Entry> added = new ArrayList<>();
    for (ListenerMethod method : ListenerMethod.findAll(beans)) {
      if (!byMethod.containsKey(method.identity())) {
        Entry entry = new Entry(method, read(method), new CompletableFuture<>());
        byMethod.put(method.identity(), entry);
        added.add(entry);
      }
    }
    boolean reachable = allDeclared.isDone();
    for (Entry entry : added) {
      reachable = reachable && declareNow(entry);
      if (!reachable) {
        declareLater(entry);
      }
    }
    allDeclared =
        CompletableFuture.allOf(
            byMethod.values().stream().map(Entry::declared).toArray(CompletableFuture<?>[]::new));
    return List.copyOf(byMethod.values());
  }

  /**
   * A view whose publishes wait for the subscriptions. After an outage at start-up they would
   * otherwise race with them, and miss the application's own listeners.
   */
  public Squirrel before(Squirrel next) {
    return new ForwardingSquirrel(next) {
      @Override
      public CompletableFuture<List<Published>> publishAllAsync(List<Envelope> envelopes) {
        return Futures.of(
            () -> {
              awaitAll();
              return next.publishAllAsync(envelopes);
            });
      }
    };
  }

  @Override
  public synchronized void close() {
    retries.shutdownNow();
    byMethod.values().forEach(entry -> entry.declared().cancel(false));
  }

  private ListenerDefinition read(ListenerMethod method) {
    ListenerDefinition declaration;
    try {
      declaration = reader.apply(method);
    } catch (SquirrelException.Invalid e) {
      throw method.wrong(e.detail());
    }
    for (Entry other : byMethod.values()) {
      if (other.declaration().subscription().equals(declaration.subscription())) {
        throw method.wrong(
            other.method()
                + " has the subscription "
                + declaration.subscription()
                + " too, and each would get only some of its messages");
      }
    }
    return declaration;
  }

  /** Returns false if Squirrel is unreachable. A refusal stops the start. */
  private boolean declareNow(Entry entry) {
    try {
      declare(entry);
      return true;
    } catch (SquirrelException e) {
      if (e.retryAfter() == null) {
        String what = entry.declaration().schedule() == null ? "subscription" : "schedule";
        throw entry.method().wrong("Squirrel refused its " + what + ": " + e.detail());
      }
      log.warn("Listeners will start once Squirrel answers: {}", e.detail());
      return false;
    }
  }

  private void declareLater(Entry entry) {
    Runnable retry =
        () -> {
          try {
            declare(entry);
          } catch (RuntimeException e) {
            if (e instanceof SquirrelException refusal && refusal.retryAfter() == null) {
              log.error(
                  "Squirrel refused the subscription of {}: {}", entry.method(), refusal.detail());
              entry.declared().completeExceptionally(refusal);
            } else {
              declareLater(entry);
            }
          }
        };
    var unused = retries.schedule(retry, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void declare(Entry entry) {
    ListenerDefinition wanted = entry.declaration();
    Subscriptions subscriptions = connection.withoutRetries().subscriptions();
    Subscription declared =
        subscriptions.declare(wanted.subscription(), wanted.settings()).resource();
    // After the subscription, so that no tick is unrouted.
    if (wanted.schedule() != null) {
      wanted.schedule().declare(connection.withoutRetries().sources());
    }
    entry.declared().complete(declared);
  }

  private void awaitAll() {
    CompletableFuture<?> all = allDeclared;
    if (!all.isDone()
        && !Futures.await(
            all.handle((declared, refusal) -> true)
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS))) {
      throw new SquirrelException.Unavailable(
          "unreachable", "Squirrel has not answered since this application started", null);
    }
  }
}
