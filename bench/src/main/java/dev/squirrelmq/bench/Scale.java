package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Door;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Pullers;
import dev.squirrelmq.bench.load.Receivers;
import dev.squirrelmq.bench.load.Request;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The first scenario again, with ten times the usual of one thing. */
final class Scale {
  private static final int MANY = 10_000;
  private static final int READINGS = 9;

  private Scale() {}

  static void keptMessages(Rig rig) throws Exception {
    Subject subject = rig.start(rig.node());
    Account app = subject.app();
    app.pull("kept.old");
    var ledger = new Ledger();
    Pullers pullers = Pullers.start(rig.wire, app.door(), "kept.old", "ack", ledger);
    List<String> ids = new ArrayList<>();
    List<Instant> times = new ArrayList<>();
    int parts = rig.options.size(10, 1);
    for (int part = 0; part < parts; part++) {
      app.fill(rig.wire, "kept.old", ledger, rig.options.size(5_000_000 / parts, 1000));
      ids.add(newestId(app));
      times.add(Instant.now());
    }
    pullers.stop();
    rig.note("filled with %,d delivered messages".formatted(ledger.arrived()));

    Throughput.push(rig, subject.meter(), app, Figure.KEPT);
    rig.record(Figure.TRACE, median(app, i -> "/v1/messages/" + ids.get(i % parts)));
    rig.record(
        Figure.LIST,
        slowest(
            rig,
            app,
            "messages",
            "messages?topic=kept.*",
            "messages?state=scheduled",
            "messages?to=" + times.get(0),
            "messages?idempotencyKey=k"));
  }

  static void schedules(Rig rig) throws Exception {
    Subject subject = rig.start(rig.node());
    int apps = 10;
    int each = rig.options.size(MANY / apps, 2);
    int farMonth = YearMonth.now(ZoneOffset.UTC).plusMonths(6).getMonthValue();
    IntStream.range(0, apps)
        .parallel()
        .mapToObj(app -> subject.app("app" + app))
        .forEach(
            app -> {
              for (int i = 0; i < each; i++) {
                String cron = "%d %d 1 %d *".formatted(i % 60, i / 60, farMonth);
                var schedule =
                    Map.of("type", "schedule", "cron", cron, "zone", "UTC", "topic", "job");
                app.api().put("/v1/sources/job" + i, schedule).ok();
              }
            });
    rig.note("made %,d schedules".formatted(apps * each));
    Footprint.idleCpu(rig, subject.meter(), Figure.IDLE_SCHEDULES_CPU);
  }

  static void subscriptions(Rig rig) throws Exception {
    Subject subject = rig.start(rig.node());
    Account app = subject.app();
    var ledger = new Ledger();
    String url = Receivers.prompt(rig.wire, ledger);
    int count = rig.options.size(MANY, 10);
    IntStream.range(0, count).parallel().forEach(i -> app.push("many.%04d".formatted(i), url));
    rig.note("made %,d subscriptions".formatted(count));

    Meter meter = subject.meter();
    Throughput.push(rig, meter, app, Figure.ONE_OF_MANY);
    Footprint.idleCpu(rig, meter, Figure.IDLE_CPU);

    Request inTurn = app.door().single("many." + (count == MANY ? Door.ROTATING : "0000"));
    meter.enter(Figure.ALL_OF_MANY, ledger, inTurn);
    readAfterwards(
        rig,
        app,
        Figure.READ_AMONG_MANY,
        "messages",
        "messages?topic=many.*",
        "messages?topic=many.0001",
        "subscriptions");
  }

  /** The load goes round 10,000 keys, while another subscription holds as many open. */
  static void orderKeys(Rig rig) throws Exception {
    Subject subject = rig.start(rig.node());
    Account app = subject.app();
    app.pull("held");
    String member = "\"orderKey\":\"key" + Door.ROTATING + "\"";
    app.fill(rig.wire, "held", new Ledger(0), rig.options.size(MANY, 1000), member);
    String header = "Squirrel-Order-Key: key" + Door.ROTATING;
    Throughput.push(rig, subject.meter(), app, Figure.ORDER_KEYS, header);
    readAfterwards(
        rig,
        app,
        Figure.READ_AMONG_KEYS,
        "messages",
        "messages?orderKey=key0001",
        "subscriptions/held/deliveries?state=pending");
  }

  private static void readAfterwards(Rig rig, Account app, Figure figure, String... lists) {
    rig.entries()
        .afterwards(
            () ->
                rig.record(
                    figure,
                    Math.max(
                        slowest(rig, app, "messages/" + newestId(app)), slowest(rig, app, lists))));
  }

  private static String newestId(Account app) {
    return app.api().get("/v1/messages?limit=1").ok().at("/items/0/id").asText();
  }

  private static double slowest(Rig rig, Account app, String... paths) {
    double slowest = 0;
    for (String path : paths) {
      double millis = median(app, i -> "/v1/" + path);
      rig.note("%s: %.1f ms".formatted(path, millis));
      slowest = Math.max(slowest, millis);
    }
    return slowest;
  }

  private static double median(Account app, IntFunction<String> path) {
    var millis = new double[READINGS];
    for (int i = 0; i < READINGS; i++) {
      long start = System.nanoTime();
      app.api().get(path.apply(i)).expect(200);
      millis[i] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(millis);
    return millis[READINGS / 2];
  }
}
