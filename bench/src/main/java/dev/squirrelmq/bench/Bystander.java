package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Load;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.testbed.Wait;

/** An app that publishes steadily to a push receiver of its own, while another app is noisy. */
final class Bystander {
  private static final int PER_SECOND = 100;

  private final Rig rig;
  private final Ledger ledger;
  private final Request request;

  /** Makes the app, and warms the node up with it. */
  Bystander(Rig rig, Subject subject) throws InterruptedException {
    this.rig = rig;
    Account app = subject.app("bystander");
    ledger = app.receiver(rig.wire, "bench");
    request = app.door().single("bench");
    subject.meter().warmUp(request, ledger);
  }

  /** Records its slowest publish or delivery, and its refusals, during the noise and just after. */
  void watch(Figure stall, Figure refusals, Meter.Stretch noise) throws InterruptedException {
    long refusedBefore = ledger.refused();
    ledger.acceptanceTimes();
    ledger.arrivalTimes();
    Load load = Publishers.paced(rig.wire, request, ledger, PER_SECOND);
    noise.run();
    Wait.sleep(rig.options.seconds(3));
    load.finish();
    rig.record(
        stall,
        Math.max(
            Meter.millis(ledger.acceptanceTimes(), 100), Meter.millis(ledger.arrivalTimes(), 100)));
    rig.record(refusals, (double) (ledger.refused() - refusedBefore));
  }
}
