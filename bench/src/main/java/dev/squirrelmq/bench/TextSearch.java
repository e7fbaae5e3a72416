package dev.squirrelmq.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Load;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.bench.load.Stamp;
import java.util.List;

/** How long a search for text takes, and what it costs publishers. */
final class TextSearch {
  private static final int PER_SECOND = 500;

  private TextSearch() {}

  static void measure(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Meter meter = subject.meter();
    Account kept = subject.app("kept");
    Request batch = kept.door().batch("kept", 100, Stamp.KILOBYTE);
    Publishers.pile(rig.wire, batch, new Ledger(0), rig.options.size(1_000_000, 1000));

    Account busy = subject.app();
    Ledger ledger = busy.receiver(rig.wire, "bench");
    Request request = busy.door().single("bench");
    meter.warmUp(request, ledger);
    search(kept);

    Load steady = Publishers.paced(rig.wire, request, ledger, PER_SECOND);
    meter.record(
        Figure.SEARCH_TIME,
        () -> (double) meter.time(() -> 0, () -> search(kept)).took().toMillis());
    steady.finish();

    Load flood = Publishers.flood(rig.wire, request, ledger);
    meter.warmUp(ledger::accepted);
    meter.count(Figure.PUBLISH_NOT_SEARCHING, ledger::accepted, 10);
    long before = ledger.accepted();
    Meter.Stretch searching =
        () -> {
          do {
            search(kept);
          } while (ledger.accepted() == before);
        };
    meter.record(Figure.PUBLISH_SEARCHING, List.of(meter.time(ledger::accepted, searching)));
    flood.finish();
  }

  /** No message has the text, so the search reads them all. */
  private static void search(Account app) {
    String first = "/v1/messages?contains=order-4711";
    JsonNode page = app.api().get(first).ok();
    while (page.hasNonNull("next")) {
      page = app.api().get(first + "&cursor=" + page.get("next").asText()).ok();
    }
  }
}
