package dev.squirrelmq.client.outbox;

import dev.squirrelmq.client.internal.Daemons;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The thread that empties the table: when woken by a commit, and once a second to recover. */
final class Relay {
  private static final Logger LOG = System.getLogger(Outbox.class.getName());
  private static final long SWEEP_MILLIS = 1000;
  private static final long FIRST_RECHECK_MILLIS = 5;
  private static final long CLOSE_MILLIS = 5000;
  private static final int SHIPMENT_BYTES = 1024 * 1024;

  private final OutboxTable table;
  private final Courier courier;
  private final Semaphore wakeUps = new Semaphore(0);
  private final Thread thread;
  private volatile boolean closing;
  private long recheckMillis = FIRST_RECHECK_MILLIS;
  private boolean failing;

  Relay(OutboxTable table, Courier courier) {
    this.table = table;
    this.courier = courier;
    thread = Daemons.start("squirrel-outbox", this::run);
  }

  void wake() {
    if (wakeUps.availablePermits() == 0) {
      wakeUps.release();
    }
  }

  void close() {
    closing = true;
    wake();
    try {
      thread.join(CLOSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      thread.interrupt();
      courier.close();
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
      courier.beginRound();
      boolean leftSome = relayAvailable();
      courier.endRound();
      if (failing) {
        failing = false;
        LOG.log(Level.INFO, "The outbox is relayed again");
      }
      // What was left is usually behind a row that another instance is about to send.
      recheckMillis = leftSome ? Math.min(2 * recheckMillis, SWEEP_MILLIS) : FIRST_RECHECK_MILLIS;
      return leftSome ? recheckMillis : SWEEP_MILLIS;
    } catch (SQLException | RuntimeException | Error e) {
      if (!failing && !closing) {
        LOG.log(Level.WARNING, "Cannot relay the outbox, and will keep trying: " + e);
      }
      failing = true;
      return SWEEP_MILLIS;
    }
  }

  private boolean relayAvailable() throws SQLException, InterruptedException {
    boolean leftSome = false;
    long after = Long.MIN_VALUE;
    List<Row> available;
    do {
      available = table.available(after);
      for (int from = 0; from < available.size(); ) {
        List<Row> rows = withinSize(available.subList(from, available.size()));
        Shipment shipment = Shipment.claim(table, rows);
        courier.deliver(shipment);
        leftSome |= shipment.rows().size() < rows.size();
        if (!shipment.rows().isEmpty()) {
          recheckMillis = FIRST_RECHECK_MILLIS;
        }
        from += rows.size();
        after = rows.get(rows.size() - 1).id();
      }
    } while (available.size() == OutboxTable.PAGE);
    return leftSome;
  }

  private static List<Row> withinSize(List<Row> rows) {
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
