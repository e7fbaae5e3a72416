package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Load;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Pullers;
import dev.squirrelmq.bench.load.Receivers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.bench.load.Stamp;
import dev.squirrelmq.bench.load.Wire;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.Map;

/** What one app's trouble costs another. */
final class Isolation {
  private static final Duration HANG = Duration.ofSeconds(30);

  private Isolation() {}

  static void noisyNeighbour(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Meter meter = subject.meter();
    Account quiet = subject.app();
    Ledger ledger = quiet.receiver(rig.wire, "bench");
    Request request = quiet.door().single("bench");
    meter.warmUp(request, ledger);
    rig.record(Figure.QUIET_P99, Meter.millis(Timeliness.at500(meter, request, ledger), 99));

    Account noisy = subject.app("noisy");
    int subscriptions = rig.options.size(20, 1);
    // On the measuring thread, the receivers' own work would count as Squirrel's delay.
    Wire theirs = rig.anotherWire();
    for (int i = 0; i < subscriptions; i++) {
      noisy.push("stuck" + i, "stuck", Receivers.hanging(theirs, HANG));
    }
    Request batch = noisy.door().batch("stuck", 100, Stamp.KILOBYTE);
    Publishers.fill(rig.wire, batch, new Ledger(0), rig.options.size(100_000 / subscriptions, 100));
    // Long enough to take in the moment when all the hanging pushes fail.
    int seconds = (int) HANG.toSeconds() + 2;
    meter.record(
        Figure.NOISY_P99, () -> Meter.millis(meter.latency(request, ledger, 500, seconds), 99));
  }

  static void backlog(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Meter meter = subject.meter();
    Account other = subject.app("other");
    Ledger otherLedger = other.receiver(rig.wire, "bench");
    Request otherRequest = other.door().single("bench");
    meter.warmUp(otherRequest, otherLedger);

    Account app = subject.app();
    app.pull("backlog");
    var pending = new Ledger(0);
    int million = rig.options.size(1_000_000, 1000);
    publishingRate(rig, meter, app, pending, Figure.PUBLISH_EMPTY);
    app.fill(rig.wire, "backlog", pending, Math.max(1, million - (int) pending.accepted()));
    app.fill(rig.wire, "backlog", new Ledger(0), million, "\"delay\":\"1d\"");
    publishingRate(rig, meter, app, pending, Figure.PUBLISH_BACKLOG);

    var rejected = new Ledger();
    rejected.accept(0, (int) pending.accepted(), System.nanoTime());
    Pullers pullers = Pullers.start(rig.wire, app.door(), "backlog", "reject", rejected);
    rejected.settle();
    pullers.stop();

    Load load = Publishers.paced(rig.wire, otherRequest, otherLedger, 200);
    long count = pending.accepted();
    meter.record(
        Figure.REDRIVE_STALL, () -> stall(app, "redrive", Map.of("all", true), count, otherLedger));
    meter.record(
        Figure.DISCARD_STALL,
        () -> stall(app, "discard", Map.of("all", true, "state", "pending"), count, otherLedger));
    load.finish();
  }

  private static void publishingRate(
      Rig rig, Meter meter, Account app, Ledger ledger, Figure figure) throws InterruptedException {
    Load load = Publishers.flood(rig.wire, app.door().single("backlog"), ledger);
    Wait.sleep(rig.options.seconds(2));
    meter.count(figure, ledger::accepted, 4);
    load.finish();
  }

  /** The other app's slowest publish while the action works through the whole backlog. */
  private static double stall(
      Account app, String action, Map<String, Object> selection, long expected, Ledger other) {
    other.acceptanceTimes();
    long count =
        app.api()
            .post("/v1/subscriptions/backlog/" + action, selection)
            .ok()
            .path("count")
            .asLong();
    if (count != expected) {
      throw new IllegalStateException(action + " counted " + count + ", not " + expected);
    }
    long accepted = other.accepted();
    Wait.until(() -> other.accepted() > accepted, () -> "the other app's next publish");
    return Meter.millis(other.acceptanceTimes(), 100);
  }
}
