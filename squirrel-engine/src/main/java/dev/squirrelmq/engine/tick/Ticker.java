package dev.squirrelmq.engine.tick;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.squirrelmq.Source;
import dev.squirrelmq.engine.catalog.AppView;
import dev.squirrelmq.engine.catalog.Catalog;
import dev.squirrelmq.engine.concurrent.AlarmClock;
import dev.squirrelmq.engine.concurrent.RecurringTask;
import dev.squirrelmq.engine.spi.cron.CronLanguage;
import dev.squirrelmq.engine.spi.store.Pending;
import dev.squirrelmq.engine.spi.store.Store;
import dev.squirrelmq.engine.spi.store.TickCursor;
import dev.squirrelmq.engine.tx.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes the ticks of schedule sources as they fall due. Each app with schedules has one alarm,
 * set to its earliest tick, so an idle schedule costs nothing.
 */
public final class Ticker implements Catalog.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(Ticker.class);

  /** A schedule whose oldest due tick is later than this has had an outage. */
  private static final long LATEST_MILLIS = 5000;

  /**
   * A tick just before this node's start is no outage, since another node may be about to store it.
   */
  private static final long BEFORE_START_MILLIS = 1000;

  /** Each schedule in a job costs a statement, during which the writer serves no other app. */
  private static final int SCHEDULES_IN_A_JOB = 10;

  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final Store store;
  private final Catalog catalog;
  private final Writer writer;
  private final AlarmClock alarms;
  private final Executor readers;
  private final CronLanguage cron;
  private final long startedAt;
  private final Map<Long, RecurringTask> byApp = new ConcurrentHashMap<>();

  public Ticker(
      Store store,
      Catalog catalog,
      Writer writer,
      AlarmClock alarms,
      Executor readers,
      CronLanguage cron) {
    this.store = store;
    this.catalog = catalog;
    this.writer = writer;
    this.alarms = alarms;
    this.readers = readers;
    this.cron = cron;
    this.startedAt = store.now();
  }

  /** Only a change of settings can bring a tick forward, so nothing else needs to wake a task. */
  @Override
  public void changed(Catalog.Change change) {
    AppView app = change.after();
    if (app != null && hasSchedules(app)) {
      byApp
          .computeIfAbsent(
              app.id(), id -> new RecurringTask("ticker", alarms, () -> publishDue(id)))
          .request();
    } else if (app == null && change.before() != null) {
      Optional.ofNullable(byApp.remove(change.before().id())).ifPresent(RecurringTask::cancel);
    }
  }

  private static boolean hasSchedules(AppView app) {
    return app.sources().values().stream().anyMatch(it -> it.settings() instanceof Source.Schedule);
  }

  /** Its future gives the time of the next run. */
  private CompletableFuture<Long> publishDue(long appId) {
    return CompletableFuture.supplyAsync(() -> new Round(appId), readers)
        .thenCompose(Round::proceed);
  }

  /**
   * Works through the schedules that were due at one moment. Lateness is judged at that moment, so
   * that a schedule misses nothing by waiting behind others.
   */
  private final class Round {
    private final long appId;
    private final long now = store.now();
    private final Deque<TickCursor> due;

    Round(long appId) {
      this.appId = appId;
      this.due = new ArrayDeque<>(store.read(tables -> tables.sources().cursors(appId, now)));
    }

    CompletableFuture<Long> proceed() {
      AppView app = catalog.app(appId);
      if (app == null) {
        return completedFuture(Pending.NEVER);
      }
      if (due.isEmpty()) {
        return completedFuture(store.read(tables -> tables.sources().nextTick(appId)));
      }
      if (store.nearlyFull()) {
        return after(PAUSE);
      }
      List<TickJob.Plan> plans = new ArrayList<>();
      while (!due.isEmpty() && plans.size() < SCHEDULES_IN_A_JOB) {
        plan(app, due.remove()).ifPresent(plans::add);
      }
      // Also without plans: a transaction brings an outdated catalog up to date.
      return writer
          .submitBackground(appId, new TickJob(plans, now))
          .thenComposeAsync(this::proceed, readers);
    }

    private CompletableFuture<Long> proceed(TickJob.Result result) {
      if (result.refusal() != null) {
        return after(requireNonNullElse(result.refusal().retryAfter(), PAUSE));
      }
      due.addAll(result.stillDue());
      return proceed();
    }

    private CompletableFuture<Long> after(Duration wait) {
      return completedFuture(store.now() + wait.toMillis());
    }

    private Optional<TickJob.Plan> plan(AppView app, TickCursor cursor) {
      Source source = app.sources().get(cursor.source());
      if (source == null || !(source.settings() instanceof Source.Schedule schedule)) {
        return Optional.empty();
      }
      boolean outage =
          cursor.next() < Math.max(now - LATEST_MILLIS, startedAt - BEFORE_START_MILLIS);
      DueTicks ticks =
          DueTicks.between(
              cron.parse(schedule.cron(), schedule.zone()),
              cursor.next(),
              now,
              outage ? schedule.missed() : Source.Missed.ALL);
      if (!ticks.times().contains(cursor.next())) {
        LOG.info(
            "The schedule {} of the app {} has missed ticks since {}, and makes up for {} of them",
            source.name(),
            app.name(),
            Instant.ofEpochMilli(cursor.next()),
            ticks.times().size());
      }
      var messages = new TickMessages(app.name(), source.name(), schedule);
      return Optional.of(new TickJob.Plan(cursor, messages, ticks));
    }
  }
}
