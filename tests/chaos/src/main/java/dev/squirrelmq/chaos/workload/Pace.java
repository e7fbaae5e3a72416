package dev.squirrelmq.chaos.workload;

import dev.squirrelmq.chaos.history.Recorder;

/** Spreads messages over time. It catches up after an outage, but lets no great backlog form. */
final class Pace {
  /** Gone within seconds, so that waiting behind it is never taken for starving. */
  private static final int MOST_OUTSTANDING = 15_000;

  private final long start = System.nanoTime();
  private final double perSecond;
  private final Recorder recorder;

  Pace(double perSecond, Recorder recorder) {
    this.perSecond = perSecond;
    this.recorder = recorder;
  }

  /** Whether more may be sent now. If not, it has waited a little. */
  boolean admits() throws InterruptedException {
    if (behind() < 0 || recorder.outstanding() > MOST_OUTSTANDING) {
      Thread.sleep(20);
      return false;
    }
    return true;
  }

  /** How many more messages should have been accepted by now. */
  int behind() {
    return (int) (perSecond * (System.nanoTime() - start) / 1e9) - recorder.accepted();
  }
}
