package dev.squirrelmq.client.outbox;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.client.internal.DaemonThreads;
import dev.squirrelmq.client.jdbc.Table;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The thread that empties one table: when woken by a commit, and once a second to recover. */
final class Relay {
  private static final Logger LOG = System.getLogger(Outbox.class.getName());
  private static final long SWEEP_MILLIS = 1000;
  private static final long FIRST_RECHECK_MILLIS = 5;

  /** How often a database without the table, or a replica, is looked at again. */
  private static final long DORMANT_MILLIS = 5000;

  private static final int SHIPMENT_BYTES = 1024 * 1024;

  private final OutboxTable table;
  private final OutboxSender sender;
  private final Semaphore wakeUps = new Semaphore(0);
  private final Thread thread;
  private volatile boolean closing;
  private volatile boolean written;
  private volatile boolean busy;
  private volatile long expectedAt = System.nanoTime() - TimeUnit.DAYS.toNanos(1);
  private volatile @Nullable String databaseError;
  private long recheckMillis = FIRST_RECHECK_MILLIS;
  private boolean failing;

  /** Whether the table has been found, in a database that is no replica. */
  private volatile boolean active;

  Relay(OutboxTable table, OutboxSender sender) {
    this.table = table;
    this.sender = sender;
    thread = DaemonThreads.start("squirrel-outbox", this::run);
  }

  OutboxTable table() {
    return table;
  }

  /** Gets the table ready for a row of this instance. */
  void prepare(boolean createTables) throws SQLException {
    if (!written) {
      Table.requireDurableCommits(table.database());
      if (createTables) {
        table.createIfMissing();
      }
      written = table.exists();
    }
  }

  /** Whether there is a table to relay. A replica's copy is left to the relay of its source. */
  boolean isActive() throws SQLException {
    if (!active) {
      active = written || (table.exists() && !table.database().isReplica());
    }
    return active;
  }

  /** Whether rows are on their way, as far as this instance knows without asking the database. */
  boolean isBusy() {
    return (active || written)
        && databaseError == null
        && (busy || millisSinceExpected() < SWEEP_MILLIS);
  }

  /** Why the last round could not use the database; null if it could. */
  @Nullable String databaseError() {
    return databaseError;
  }

  /** Records an error, which stays until a round has used the database again. */
  void reportDatabaseError(Throwable error) {
    databaseError = String.valueOf(error.getMessage());
  }

  /** A row has been committed. */
  void wake() {
    if (wakeUps.availablePermits() == 0) {
      wakeUps.release();
    }
    busy = true;
  }

  /** A row will soon be committed, by a transaction that does not say when. */
  void expect() {
    expectedAt = System.nanoTime();
    wake();
  }

  /** Begins a last round. */
  void stop() {
    closing = true;
    wake();
  }

  void awaitStop(long deadlineNanos) {
    try {
      if (active || written) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      thread.interrupt();
      sender.close();
    }
  }

  private void run() {
    try {
      while (!closing) {
        wakeUps.drainPermits();
        long pause = round();
        if (failing) {
          Thread.sleep(pause);
        } else {
          var unused = wakeUps.tryAcquire(pause, TimeUnit.MILLISECONDS);
        }
      }
      if (!failing) {
        round();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Goes through the table once, and says in how many milliseconds to look again. */
  private long round() throws InterruptedException {
    try {
      long pause = isActive() ? relayAll() : DORMANT_MILLIS;
      databaseError = null;
      if (failing) {
        failing = false;
        LOG.log(Level.INFO, "The outbox in " + table.database() + " is relayed again");
      }
      return pause;
    } catch (SQLException | RuntimeException | Error e) {
      if (e instanceof SquirrelException) {
        databaseError = null;
      } else {
        reportDatabaseError(e);
      }
      if (!failing && !closing) {
        LOG.log(
            Level.WARNING,
            "Cannot relay the outbox in " + table.database() + ", and will keep trying: " + e);
      }
      failing = true;
      return SWEEP_MILLIS;
    }
  }

  private long relayAll() throws SQLException, InterruptedException {
    sender.beginRound();
    boolean leftSome = relayAvailable();
    sender.endRound();
    busy = leftSome;
    if (wakeUps.availablePermits() > 0) {
      busy = true;
    }
    // The remaining rows usually wait for a row that another instance is about to send.
    recheckMillis = leftSome ? Math.min(2 * recheckMillis, SWEEP_MILLIS) : FIRST_RECHECK_MILLIS;
    long untilExpected = Math.max(FIRST_RECHECK_MILLIS, millisSinceExpected());
    return Math.min(untilExpected, leftSome ? recheckMillis : SWEEP_MILLIS);
  }

  private long millisSinceExpected() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - expectedAt);
  }

  private boolean relayAvailable() throws SQLException, InterruptedException {
    boolean leftSome = false;
    long after = Long.MIN_VALUE;
    List<OutboxRow> available;
    do {
      available = table.available(after);
      for (int from = 0; from < available.size(); ) {
        busy = true;
        List<OutboxRow> rows = withinSize(available.subList(from, available.size()));
        OutboxBatch batch = OutboxBatch.claim(table, rows);
        sender.deliver(batch);
        leftSome |= batch.rows().size() < rows.size();
        if (!batch.rows().isEmpty()) {
          recheckMillis = FIRST_RECHECK_MILLIS;
        }
        from += rows.size();
        after = rows.get(rows.size() - 1).id();
      }
    } while (available.size() == OutboxTable.PAGE);
    return leftSome;
  }

  private static List<OutboxRow> withinSize(List<OutboxRow> rows) {
    int count = 1;
    for (long bytes = rows.get(0).size(); count < rows.size(); count++) {
      bytes += rows.get(count).size();
      if (bytes > SHIPMENT_BYTES) {
        break;
      }
    }
    return rows.subList(0, count);
  }
}
