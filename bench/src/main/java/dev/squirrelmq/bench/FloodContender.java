package dev.squirrelmq.bench;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.bench.load.Flood;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.testbed.Wait;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Takes a flood for a few seconds each turn. The clock runs until the last message has arrived. */
final class FloodContender implements Contender {
  private static final int TURN_SECONDS = 3;

  private final Rig rig;
  private final Meter meter;
  private final Ledger ledger;
  private final Callable<Flood> opener;
  private @Nullable Flood flood;

  FloodContender(Rig rig, Meter meter, Ledger ledger, Callable<Flood> opener) {
    this.rig = rig;
    this.meter = meter;
    this.ledger = ledger;
    this.opener = opener;
  }

  @Override
  public void lineUp() throws Exception {
    flood = opener.call();
    meter.warmUp(ledger::arrived);
    flood.pause();
  }

  @Override
  public Lap takeTurn() throws InterruptedException {
    Flood paused = requireNonNull(flood);
    return meter.time(
        ledger::arrived,
        () -> {
          paused.resume();
          Wait.sleep(rig.options.seconds(TURN_SECONDS));
          paused.pause();
        });
  }

  @Override
  public void retire() throws InterruptedException {
    requireNonNull(flood).finish();
    if (ledger.refused() > 0) {
      rig.note(ledger.refused() + " requests were refused and sent again");
    }
  }
}
