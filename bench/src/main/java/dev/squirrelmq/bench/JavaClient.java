package dev.squirrelmq.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.squirrelmq.Body;
import dev.squirrelmq.Published;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Stamp;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.client.outbox.Outbox;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Trials in which the Java client publishes or listens. It runs in the benchmark's own JVM. */
final class JavaClient {
  private static final int UNANSWERED = 5000;
  private static final String BODY = Stamp.blank(Stamp.KILOBYTE);

  private interface Send {
    void send(Body body) throws SQLException;
  }

  private JavaClient() {}

  static void publishing(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Account app = subject.app();
    app.pull("bench");
    try (SquirrelClient client = app.client()) {
      publish(rig, subject.meter(), client, Figure.CLIENT_ASYNC, true);
      publish(rig, subject.meter(), client, Figure.CLIENT_BLOCKING, false);
    }
  }

  /** From before the call to the push: with a transaction and the outbox, less without either. */
  static void outbox(Rig rig) throws InterruptedException, SQLException {
    Account app = rig.start(rig.node()).app();
    Ledger ledger = app.receiver(rig.wire, "bench");
    try (SquirrelClient client = app.client();
        HikariDataSource pool = Yardsticks.pool(rig.database(), 4);
        Outbox outbox = Outbox.builder(client, pool).name("orders").start()) {
      double direct = median(rig, ledger, body -> client.publish("bench", body));
      double relayed =
          median(
              rig,
              ledger,
              body ->
                  outbox.transaction((connection, squirrel) -> squirrel.publish("bench", body)));
      rig.note("median %.2f ms directly, %.2f ms through the outbox".formatted(direct, relayed));
      rig.record(Figure.OUTBOX_ADDS, relayed - direct);
    }
  }

  private static void publish(
      Rig rig, Meter meter, SquirrelClient client, Figure figure, boolean async)
      throws InterruptedException {
    var ledger = new Ledger(0);
    var room = new Semaphore(async ? rig.options.size(UNANSWERED, 100) : 1);
    var stopped = new AtomicBoolean();
    Runnable caller =
        () -> {
          while (!stopped.get()) {
            room.acquireUninterruptibly();
            int sequence = ledger.issue(1);
            long now = System.nanoTime();
            Body body = body(sequence, now);
            CompletableFuture<Published> answer =
                async
                    ? client.publishAsync("bench", body)
                    : CompletableFuture.completedFuture(client.publish("bench", body));
            var unused =
                answer.whenComplete(
                    (published, failure) -> {
                      if (failure != null) {
                        ledger.fail(failure);
                      }
                      ledger.accept(sequence, 1, now);
                      room.release();
                    });
          }
        };
    CompletableFuture<Void> calling =
        CompletableFuture.runAsync(caller, task -> new Thread(task).start());
    try {
      meter.warmUp(ledger::accepted);
      meter.count(figure, ledger::accepted, 4);
    } finally {
      stopped.set(true);
    }
    calling.join();
    ledger.awaitAnswers();
  }

  /** Sends by a timetable of 200 a second. The first half is warm-up. */
  private static double median(Rig rig, Ledger ledger, Send sender)
      throws InterruptedException, SQLException {
    int count = rig.options.size(1200, 6);
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      if (i == count / 2) {
        ledger.settle();
        ledger.arrivalTimes();
        start = System.nanoTime() - i * 5_000_000L;
      }
      long due = start + i * 5_000_000L;
      LockSupport.parkNanos(due - System.nanoTime());
      int sequence = ledger.issue(1);
      sender.send(body(sequence, due));
      ledger.accept(sequence, 1, due);
    }
    ledger.settle();
    return Meter.millis(ledger.arrivalTimes(), 50);
  }

  private static Body body(int sequence, long due) {
    return Body.of(Stamp.on(BODY, sequence, due), Body.JSON);
  }
}
