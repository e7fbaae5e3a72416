package dev.squirrelmq.engine.tx;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.auth.Caller;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.Threads;
import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.StoreException;
import dev.squirrelmq.engine.spi.store.Tables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread of a node that writes to the store. */
public final class Writer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Writer.class);
  private static final long ENGINE_ID = Long.MIN_VALUE;

  private final Store store;
  private final Catalog catalog;
  private final Ids ids;
  private final JobQueue queue = new JobQueue(System::nanoTime);
  private @Nullable Thread thread;
  private volatile boolean failing;

  public Writer(Store store, Catalog catalog, Ids ids) {
    this.store = store;
    this.catalog = catalog;
    this.ids = ids;
  }

  public void start(Observer observer) {
    thread = Threads.named("writer").newThread(() -> run(observer));
    thread.start();
  }

  /** Queues a caller's work, or refuses it if too much is waiting. */
  public <T> CompletableFuture<T> submit(long appId, Caller caller, WriteJob<T> work) {
    return enqueue(
        new QueuedJob<>(appId, work), new JobQueue.Sender(appId, caller.keyId(), false), true);
  }

  /** The same for what ends deliveries, which must not wait behind the caller's own publishes. */
  public <T> CompletableFuture<T> submitReceipts(long appId, Caller caller, WriteJob<T> work) {
    return enqueue(
        new QueuedJob<>(appId, work), new JobQueue.Sender(appId, caller.keyId(), true), true);
  }

  /** Queues the engine's own work, which is never refused for load. */
  public <T> CompletableFuture<T> submit(long appId, WriteJob<T> work) {
    return enqueue(
        new QueuedJob<>(appId, work), new JobQueue.Sender(appId, ENGINE_ID, false), false);
  }

  /** Has the patient work that is queued go ahead of the engine's later work. */
  public void hurry() {
    queue.hurry();
  }

  /** Whether the latest transaction found the store away or full. */
  public boolean failing() {
    return failing;
  }

  public static SquirrelException.Unavailable stopping() {
    return new SquirrelException.Unavailable("stopping", "this node is stopping; try again", null);
  }

  /** Writes what is queued, and stops. */
  @Override
  public void close() {
    queue.close();
    if (thread != null) {
      Threads.join(thread, Duration.ofSeconds(10));
    }
  }

  private <T> CompletableFuture<T> enqueue(
      QueuedJob<T> job, JobQueue.Sender sender, boolean refusable) {
    try {
      queue.add(job, sender, refusable);
    } catch (SquirrelException e) {
      job.answer.completeExceptionally(e);
    }
    return job.answer;
  }

  private void run(Observer observer) {
    try {
      boolean open = true;
      while (open) {
        open = commitNext(observer);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * A method of its own, so that no batch's bodies are held while the writer waits for the next.
   */
  private boolean commitNext(Observer observer) throws InterruptedException {
    List<QueuedJob<?>> batch = queue.take();
    if (!batch.isEmpty()) {
      commit(batch, observer);
    }
    return !batch.isEmpty();
  }

  private void commit(List<QueuedJob<?>> batch, Observer observer) {
    List<Commit> commits;
    try {
      commits = store.write(tables -> write(tables, batch, observer));
    } catch (RuntimeException | Error e) {
      // Whatever it is, the only writer must go on.
      fail(batch, e, observer);
      return;
    }
    if (failing) {
      failing = false;
      LOG.info("The store takes writes again");
    }
    for (Commit commit : commits) {
      try {
        commit.install(catalog);
        observer.committed(commit);
      } catch (RuntimeException e) {
        LOG.error("A commit could not be acted on", e);
        observer.uncertain();
      }
    }
    batch.forEach(QueuedJob::conclude);
  }

  private void fail(List<QueuedJob<?>> batch, Throwable failure, Observer observer) {
    observer.uncertain();
    boolean outage = failure instanceof StoreException e && e.outage();
    if (!outage && batch.size() > 1) {
      // One bad job must not fail its batch mates.
      batch.forEach(job -> commit(List.of(job), observer));
      return;
    }
    if (!outage) {
      LOG.error("A write failed", failure);
    } else if (!failing) {
      failing = true;
      LOG.warn("The store takes no writes: {}", failure.getMessage());
    }
    SquirrelException refusal = new StoreException("a write failed", failure, outage).refusal();
    batch.forEach(job -> job.answer.completeExceptionally(refusal));
  }

  private List<Commit> write(Tables tables, List<QueuedJob<?>> batch, Observer observer) {
    Map<Long, List<QueuedJob<?>>> byApp = new HashMap<>();
    batch.forEach(job -> byApp.computeIfAbsent(job.appId, id -> new ArrayList<>()).add(job));
    List<Commit> commits = new ArrayList<>();
    for (AppState state : tables.apps().lock(byApp.keySet())) {
      List<QueuedJob<?>> jobs = requireNonNull(byApp.remove(state.id()));
      AppTransaction tx =
          new AppTransaction(tables, state, view(tables, state), store.now(), ids, observer);
      work(tx, jobs);
      commits.add(tx.close());
    }
    byApp.values().forEach(jobs -> jobs.forEach(job -> job.refuse(appDeleted())));
    return commits;
  }

  private static void work(AppTransaction tx, List<QueuedJob<?>> jobs) {
    jobs.forEach(job -> job.prepare(tx));

    List<QueuedJob<?>> last = new ArrayList<>();
    for (QueuedJob<?> job : jobs) {
      if (job.goesLast()) {
        last.add(job);
      } else {
        job.run(tx);
      }
    }
    tx.finishDeferred();
    last.forEach(job -> job.run(tx));
  }

  private AppView view(Tables tables, AppState state) {
    AppView known = catalog.app(state.id());
    if (known != null && known.configVersion() == state.configVersion()) {
      return known;
    }
    return AppView.read(tables, state.id(), known).orElseThrow();
  }

  static SquirrelException appDeleted() {
    return new SquirrelException.NotFound("app-not-found", "the app has been deleted");
  }

  /** Acts on what the writer does. It is called on the writer's thread and must not block. */
  public interface Observer extends InFlight {

    /** Called before the commit's jobs are answered. */
    void committed(Commit commit);

    /** Something may have been committed that nobody was told of. */
    void uncertain();
  }
}
