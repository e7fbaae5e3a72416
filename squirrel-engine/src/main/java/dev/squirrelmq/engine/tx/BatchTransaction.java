package dev.squirrelmq.engine.tx;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.engine.spi.store.AppState;
import dev.squirrelmq.engine.spi.store.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Runs one batch of jobs in one database transaction, in four phases: lock, read, apply and write.
 * Each phase is done for all apps before the next begins.
 *
 * <p>An app gets a limited amount of work in a transaction, so it cannot hold up other apps. Its
 * remaining jobs are postponed: they go back to the queue without having run.
 */
final class BatchTransaction {
  /** After changing this many deliveries, an app's jobs wait for the next transaction. */
  private static final int MOST_DELIVERIES = 4000;

  /** The time for an app's jobs that send their own statements, each of which is a round trip. */
  private static final long MOST_STATEMENT_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Tables tables;
  private final Opener opener;
  private final PhaseRules rules;
  private final Result result = new Result(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

  BatchTransaction(Tables tables, Opener opener, PhaseRules rules) {
    this.tables = tables;
    this.opener = opener;
    this.rules = rules;
  }

  Result run(List<QueuedJob<?>> batch) {
    List<AppJobs> apps = lock(batch);
    apps.forEach(BatchTransaction::read);
    apps.forEach(this::apply);
    apps.forEach(app -> result.events().addAll(app.tx().write()));
    return result;
  }

  /** Locks all apps with one statement. An app that is not found has been deleted. */
  private List<AppJobs> lock(List<QueuedJob<?>> batch) {
    Map<Long, List<QueuedJob<?>>> byApp = new HashMap<>();
    batch.forEach(job -> byApp.computeIfAbsent(job.flow.appId(), id -> new ArrayList<>()).add(job));
    List<AppJobs> apps = new ArrayList<>();
    for (AppState state : tables.apps().lock(byApp.keySet())) {
      apps.add(new AppJobs(opener.open(tables, state), requireNonNull(byApp.remove(state.id()))));
    }
    for (List<QueuedJob<?>> orphans : byApp.values()) {
      orphans.forEach(QueuedJob::refuseForDeletedApp);
      result.done().addAll(orphans);
    }
    return apps;
  }

  /** Reads the rows that the jobs name, with one statement for each table. */
  private static void read(AppJobs app) {
    for (QueuedJob<?> queued : app.jobs()) {
      if (!waitsForFanOut(queued, app.tx())) {
        queued.job.prepare(app.tx());
      }
    }
    app.tx().readExpected();
  }

  /** Runs the rules, which mostly change rows in memory. */
  private void apply(AppJobs app) {
    AppTransaction tx = app.tx();
    List<QueuedJob<?>> first = new ArrayList<>();
    List<QueuedJob<?>> last = new ArrayList<>();
    app.jobs().forEach(queued -> (queued.job.goesLast() ? last : first).add(queued));
    if (tx.fanOut() != null) {
      rules.continueFanOut(tx);
    }
    runJobs(tx, first);
    runJobs(tx, last);
  }

  private void runJobs(AppTransaction tx, List<QueuedJob<?>> jobs) {
    Set<Flow> stopped = new HashSet<>();
    long deliveryLimit = tx.deliveriesChanged() + MOST_DELIVERIES;
    long statementNanos = 0;
    for (QueuedJob<?> queued : oldestInFront(jobs)) {
      boolean timed = queued.job.sendsStatements();
      if (stopped.contains(queued.flow)
          || waitsForFanOut(queued, tx)
          || tx.deliveriesChanged() >= deliveryLimit
          || (timed && statementNanos >= MOST_STATEMENT_NANOS)) {
        stopped.add(queued.flow);
        result.postponed().add(queued);
      } else {
        long began = timed ? System.nanoTime() : 0;
        queued.run(tx);
        statementNanos += timed ? System.nanoTime() - began : 0;
        result.done().add(queued);
      }
    }
    if (!tx.appDeleted()) {
      rules.finishDeferred(tx);
    }
  }

  /** The job that has waited longest runs first, so that no job is postponed for ever. */
  private static List<QueuedJob<?>> oldestInFront(List<QueuedJob<?>> jobs) {
    int oldest = 0;
    for (int i = 1; i < jobs.size(); i++) {
      oldest = jobs.get(i).arrival < jobs.get(oldest).arrival ? i : oldest;
    }
    if (oldest > 0) {
      jobs.add(0, jobs.remove(oldest));
    }
    return jobs;
  }

  private static boolean waitsForFanOut(QueuedJob<?> job, AppTransaction tx) {
    return tx.fanOut() != null && job.flow.waitsForFanOut();
  }

  /** Begins the part of a transaction that belongs to one locked app. */
  interface Opener {
    AppTransaction open(Tables tables, AppState state);
  }

  /**
   * What holds once the transaction is committed.
   *
   * @param done the jobs that can be answered
   */
  record Result(List<Event> events, List<QueuedJob<?>> done, List<QueuedJob<?>> postponed) {}

  private record AppJobs(AppTransaction tx, List<QueuedJob<?>> jobs) {}
}
