package dev.squirrelmq.spring.listener;

import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.client.internal.Daemons;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** All of the application's listeners. They start last and stop first. */
public final class Listeners implements SmartLifecycle {
  private final Supplier<List<RunningListener>> maker;
  private volatile @Nullable List<RunningListener> running;

  Listeners(Supplier<List<RunningListener>> maker) {
    this.maker = maker;
  }

  public List<String> subscriptions() {
    return all().stream().map(RunningListener::subscription).toList();
  }

  /** By subscription, why a listener gets no messages. */
  public Map<String, Throwable> troubles() {
    Map<String, Throwable> troubles = new TreeMap<>();
    for (RunningListener listener : all()) {
      listener.trouble().ifPresent(why -> troubles.put(listener.subscription(), why));
    }
    return troubles;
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
    // Side by side, so that they share one shutdown timeout.
    Executor ownThread = task -> Daemons.start("squirrel-shutdown", task);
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
