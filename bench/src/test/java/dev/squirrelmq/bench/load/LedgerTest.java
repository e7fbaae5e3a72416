package dev.squirrelmq.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private final Ledger ledger = new Ledger();

  @Test
  void aMessageThatNeverArrivesFailsTheMeasurement() {
    ledger.accept(ledger.issue(2), 2, System.nanoTime());
    arrive(0, System.nanoTime());

    assertThatThrownBy(() -> ledger.settle(Duration.ZERO))
        .hasMessage("1 lost and 0 repeated, of 2 accepted");
  }

  @Test
  void aRepeatFailsTheMeasurementAndHidesNoLoss() {
    ledger.accept(ledger.issue(2), 2, System.nanoTime());
    arrive(1, System.nanoTime());
    arrive(1, System.nanoTime());

    assertThatThrownBy(() -> ledger.settle(Duration.ZERO))
        .hasMessage("1 lost and 1 repeated, of 2 accepted");
  }

  @Test
  void latencyRunsFromWhenAMessageWasDueToBeSent() {
    arrive(0, System.nanoTime() - Duration.ofHours(1).toNanos());

    assertThat(ledger.arrivalTimes().getMaxValue()).isGreaterThanOrEqualTo(3_600_000_000L);
  }

  @Test
  void aBatchSentStraightToAReceiverArrivesStampByStamp() {
    try (var wire = new Wire()) {
      int port = URI.create(Receivers.prompt(wire, ledger)).getPort();
      Request batch = new Door(port, "token").batch("topic", 100, Stamp.KILOBYTE);

      // A receiver answers 204, which no publisher takes for an acceptance.
      assertThatThrownBy(() -> Publishers.fill(wire, batch, ledger, 100))
          .hasMessageContaining("unexpected reply 204");
      assertThat(ledger.arrivalTimes().getTotalCount()).isEqualTo(100);
    }
  }

  private void arrive(int sequence, long due) {
    ledger.arrive(Stamp.on(Stamp.blank(Stamp.TINY), sequence, due));
  }
}
