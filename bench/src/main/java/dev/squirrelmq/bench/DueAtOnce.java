package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.bench.load.Stamp;
import dev.squirrelmq.client.SquirrelClient;
import dev.squirrelmq.client.listener.Listener;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.time.Instant;

/** Messages with one due time, to a Java listener in the benchmark's own JVM. */
final class DueAtOnce implements Contender {
  static final int MESSAGES = 100_000;

  /** How often as many are worked off before the clock runs, by Squirrel and by db-scheduler. */
  static final int WARM_UP_ROUNDS = 3;

  private final Rig rig;
  private final Meter meter;
  private final Account app;
  private final Ledger ledger = new Ledger();

  /** Time enough, going by the last round, to publish them all before they fall due. */
  private Duration lead = Duration.ZERO;

  private DueAtOnce(Rig rig, Subject subject) {
    this.rig = rig;
    this.meter = subject.meter();
    this.app = subject.app();
  }

  static void enter(Rig rig) throws InterruptedException {
    var due = new DueAtOnce(rig, rig.start(rig.node().database(rig.database())));
    due.listen();
    for (int round = 0; round < rig.options.size(WARM_UP_ROUNDS, 1); round++) {
      due.schedule("\"delay\":\"100ms\"");
      due.ledger.settle();
    }
    rig.entries().add(Figure.DUE_AT_ONCE, due.meter, due);
  }

  @Override
  public Lap takeTurn() throws InterruptedException {
    while (true) {
      Instant due = Instant.now().plus(lead);
      schedule("\"deliverAt\":\"" + due + "\"");
      Duration left = Duration.between(Instant.now(), due);
      if (!left.isNegative()) {
        Wait.sleep(left);
        return meter.time(ledger::arrived, ledger::settle);
      }
      ledger.settle();
    }
  }

  private void listen() {
    app.pull("bench");
    SquirrelClient client = app.client();
    rig.onClose(client::close);
    Listener listener =
        Listener.builder(client, "bench")
            .concurrency(64, 64)
            .start((delivery, ack) -> ledger.arrive(delivery.message().body().bytes()));
    rig.onClose(listener::close);
  }

  /** Publishes without waiting for deliveries. */
  private void schedule(String when) throws InterruptedException {
    long start = System.nanoTime();
    Request batch = app.door().batch("bench", 100, Stamp.KILOBYTE, when);
    Publishers.pile(rig.wire, batch, ledger, rig.options.size(MESSAGES, 100));
    lead = Duration.ofNanos(System.nanoTime() - start).multipliedBy(3).dividedBy(2);
  }
}
