package dev.squirrelmq.spring.listener;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.client.internal.DaemonThreads;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** All of the application's listeners. They start last and stop first. */
public final class ListenerRegistry implements SmartLifecycle {
  private final Supplier<List<RunningListener>> maker;
  private volatile @Nullable List<RunningListener> running;

  ListenerRegistry(Supplier<List<RunningListener>> maker) {
    this.maker = maker;
  }

  public List<String> subscriptions() {
    return all().stream().map(RunningListener::subscription).toList();
  }

  /** By subscription, why a listener gets no messages. */
  public Map<String, Throwable> failures() {
    Map<String, Throwable> failures = new TreeMap<>();
    for (RunningListener listener : all()) {
      listener.failure().ifPresent(why -> failures.put(listener.subscription(), why));
    }
    return failures;
  }

  @Override
  public void start() {
    running = maker.get();
    all().forEach(RunningListener::startOnceDeclared);
  }

  @Override
  public void stop() {
    List<RunningListener> all = all();
    running = null;
    all.forEach(RunningListener::stop);
    // Stop them in parallel, so that they share one shutdown timeout.
    Executor ownThread = task -> DaemonThreads.start("squirrel-shutdown", task);
    all.stream()
        .map(listener -> CompletableFuture.runAsync(listener::finish, ownThread))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Override
  public boolean isRunning() {
    return running != null;
  }

  private List<RunningListener> all() {
    return requireNonNullElse(running, List.of());
  }
}
