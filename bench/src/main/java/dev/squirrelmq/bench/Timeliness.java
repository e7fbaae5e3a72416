package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Door;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Pullers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.testbed.Database;
import org.HdrHistogram.Histogram;

/** How long a message takes when the node is not flooded. */
final class Timeliness {
  private Timeliness() {}

  static Histogram at500(Meter meter, Request request, Ledger ledger) throws InterruptedException {
    return meter.latency(request, ledger, 500, 10);
  }

  static void latency(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Account app = subject.app();
    Ledger ledger = app.receiver(rig.wire, "bench");
    Request request = app.door().single("bench");
    Meter meter = subject.meter();
    meter.warmUp(request, ledger);
    meter.record(
        Figure.P99,
        () -> {
          Histogram times = at500(meter, request, ledger);
          rig.record(Figure.P50, Meter.millis(times, 50));
          return Meter.millis(times, 99);
        });
  }

  /** At 100 a second the consumers nearly always wait, so each message has to wake one. */
  static void wakingOnMySql(Rig rig) throws InterruptedException {
    Database database = rig.mySqlDatabase();
    Subject east = rig.start(rig.node().database(database));
    Subject west = rig.start(rig.node().database(database));
    Account app = east.app();
    app.pull("bench");
    var ledger = new Ledger();
    Door other = new Door(west.node().port(), app.door().token());
    Pullers pullers = Pullers.start(rig.wire, other, "bench", "ack", ledger);
    Request request = app.door().single("bench");
    Meter meter = east.meter();
    meter.warmUp(request, ledger);
    meter.record(
        Figure.WAKE_MYSQL, () -> Meter.millis(meter.latency(request, ledger, 100, 10), 99));
    pullers.stop();
    Footprint.idleCpu(rig, west.meter(), Figure.IDLE_MYSQL);
  }

  /** Lateness runs from when the publish was due to be sent, so it includes the publish. */
  static void delays(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Account app = subject.app();
    Ledger ledger = app.receiver(rig.wire, "bench");
    app.fill(
        rig.wire, "bench", new Ledger(0), rig.options.size(1_000_000, 1000), "\"delay\":\"1d\"");
    Meter meter = subject.meter();
    meter.warmUp(app.door().single("bench", "Squirrel-Delay: 50ms"), ledger);
    long delay = rig.options.seconds(1).toMillis();
    Request request = app.door().single("bench", "Squirrel-Delay: " + delay + "ms");
    meter.record(
        Figure.LATENESS, () -> Meter.millis(meter.latency(request, ledger, 1000, 10), 99) - delay);
  }
}
