package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.bench.load.Stamp;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Wait;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What filters and transforms cost their own subscription, and another app. */
final class ExpressionCost {
  private static final String FILTER = "topic == 'bench' && data.a.startsWith('stamp')";
  private static final String HUNDRED = Collections.nCopies(100, 1).toString();

  /** Each runs until the cost limit ends it: by failing steps, by memory, and by regexes. */
  private static final List<String> COSTLIEST =
      List.of(
          "L.exists(x, L.exists(y, " + "x.a || ".repeat(300) + "false))",
          "[data.a]" + ".map(x, x + x)".repeat(30) + ".size() < 0",
          "L.exists(x, L.exists(y, L.exists(z, z < 0)))",
          "L.exists(x, L.exists(y, '1'.matches(r'" + "\\pL".repeat(500) + "')))");

  private ExpressionCost() {}

  static void push(Rig rig) throws Exception {
    Subject subject = rig.start(rig.node());
    Account app = subject.app();
    subject.meter().enter(Figure.EXPRESSIONS, receiver(rig, app), app.door().single("bench"));
  }

  static void costlyNeighbour(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Meter meter = subject.meter();
    Account quiet = subject.app();
    Ledger ledger = receiver(rig, quiet);
    Request request = quiet.door().single("bench");
    meter.warmUp(request, ledger);
    rig.record(
        Figure.BEFORE_COSTLY_P99, Meter.millis(Timeliness.at500(meter, request, ledger), 99));

    Account noisy = subject.app("noisy");
    String token =
        noisy
            .api()
            .put("/v1/keys/partner", Map.of("subscribe", List.of("#")))
            .ok()
            .path("token")
            .asText();
    Api partner = noisy.api().token(token);
    for (int i = 0; i < rig.options.size(20, COSTLIEST.size()); i++) {
      String when = COSTLIEST.get(i % COSTLIEST.size()).replace("L.", HUNDRED + ".");
      partner
          .put(
              "/v1/subscriptions/costly" + i,
              Map.of(
                  "topics",
                  List.of("#"),
                  "target",
                  Map.of("type", "pull"),
                  "filter",
                  Map.of("when", when)))
          .ok();
    }
    Request batch = noisy.door().batch("costly", 100, Stamp.KILOBYTE);
    Publishers.fill(rig.wire, batch, new Ledger(0), rig.options.size(2000, 1000));
    Wait.until(() -> partner.get("/v1/overview").ok(), totals -> totals.path("dead").asInt() > 0);
    meter.record(
        Figure.COSTLY_P99, () -> Meter.millis(Timeliness.at500(meter, request, ledger), 99));
    if (partner.get("/v1/overview").ok().path("pending").asInt() == 0) {
      throw new IllegalStateException("the costly expressions ended before the measurement did");
    }
  }

  private static Ledger receiver(Rig rig, Account app) {
    Ledger ledger = app.receiver(rig.wire, "bench");
    app.api()
        .patch(
            "/v1/subscriptions/bench",
            Map.of("filter", Map.of("when", FILTER), "transform", "{'a': data.a, 'topic': topic}"))
        .ok();
    return ledger;
  }
}
