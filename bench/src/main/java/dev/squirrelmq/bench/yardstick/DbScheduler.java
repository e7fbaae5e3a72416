package dev.squirrelmq.bench.yardstick;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Stamp;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** db-scheduler with 64 threads, working off tasks that are all due. */
public final class DbScheduler implements AutoCloseable {
  private static final int BATCH = 1000;
  private static final String BODY = Stamp.blank(Stamp.KILOBYTE);
  private static final String SCHEMA =
      """
      drop table if exists scheduled_tasks;
      create table scheduled_tasks (
        task_name text not null,
        task_instance text not null,
        task_data bytea,
        execution_time timestamptz not null,
        picked boolean not null,
        picked_by text,
        last_success timestamptz,
        last_failure timestamptz,
        consecutive_failures int,
        last_heartbeat timestamptz,
        version bigint not null,
        priority smallint,
        primary key (task_name, task_instance));
      create index on scheduled_tasks (execution_time);
      create index on scheduled_tasks (last_heartbeat)
      """;

  /** Its two ways to poll. Both keep between 4 and 20 tasks per thread in hand. */
  public enum Polling {
    FETCH,
    LOCK_AND_FETCH
  }

  private final Scheduler scheduler;
  private final Ledger ledger;

  private DbScheduler(Scheduler scheduler, Ledger ledger) {
    this.scheduler = scheduler;
    this.ledger = ledger;
  }

  /** A new table of tasks, and a scheduler that has not been started. */
  public static DbScheduler fill(DataSource database, Polling polling, int tasks) {
    var jdbc = new JdbcTemplate(database);
    jdbc.execute(SCHEMA);
    var ledger = new Ledger();
    OneTimeTask<byte[]> task =
        Tasks.oneTime("bench", byte[].class)
            .execute((instance, context) -> ledger.arrive(instance.getData()));
    Scheduler scheduler = configure(Scheduler.create(database, task), polling).build();
    for (int done = 0; done < tasks; done += BATCH) {
      int first = ledger.issue(BATCH);
      long now = System.nanoTime();
      List<TaskInstance<?>> batch = new ArrayList<>();
      for (int i = first; i < first + BATCH; i++) {
        batch.add(task.instance(Integer.toString(i), Stamp.on(BODY, i, now)));
      }
      scheduler.scheduleBatch(batch, Instant.now());
      ledger.accept(first, BATCH, now);
    }
    jdbc.execute("analyze scheduled_tasks");
    return new DbScheduler(scheduler, ledger);
  }

  /** Starts the scheduler, so no polling interval is counted, and waits for the last task. */
  public void drain() throws InterruptedException {
    scheduler.start();
    ledger.settle();
  }

  public long done() {
    return ledger.arrived();
  }

  @Override
  public void close() {
    scheduler.stop();
  }

  private static SchedulerBuilder configure(SchedulerBuilder builder, Polling polling) {
    builder.threads(64).pollingInterval(Duration.ofMillis(100)).serializer(new RawBytes());
    return switch (polling) {
      case FETCH -> builder.pollUsingFetchAndLockOnExecute(4, 20);
      case LOCK_AND_FETCH -> builder.pollUsingLockAndFetch(4, 20);
    };
  }

  private static final class RawBytes implements Serializer {
    @Override
    public byte[] serialize(Object data) {
      return (byte[]) data;
    }

    @Override
    public <T> T deserialize(Class<T> type, byte[] bytes) {
      return type.cast(bytes);
    }
  }
}
