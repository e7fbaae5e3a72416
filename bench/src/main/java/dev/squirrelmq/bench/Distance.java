package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Door;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Load;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Receivers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Many apps and two nodes, with PostgreSQL behind a proxy that delays each round trip. */
final class Distance {
  private static final String TOPIC = "bench";
  private static final int QUIET_RATE = 100;

  private Distance() {}

  /** The median, because the node checks a connection that has been idle. */
  static void roundTrips(Rig rig) {
    TcpProxy network = network(rig, Duration.ZERO).countingAfter("SKIP LOCKED");
    Account app = rig.start(rig.node().database(rig.database().through(network))).app();
    app.pull(TOPIC);
    var counts = new int[21];
    for (int i = 0; i < counts.length; i++) {
      int before = network.roundTrips();
      app.api()
          .post("/v1/messages", Collections.nCopies(50, Map.of("topic", TOPIC, "data", i)))
          .expect(202);
      counts[i] = network.roundTrips() - before;
    }
    Arrays.sort(counts);
    rig.record(Figure.ROUND_TRIPS, counts[counts.length / 2]);
  }

  /** It goes through the proxy too, so that only the delay differs from {@link #far}. */
  static void near(Rig rig) throws Exception {
    oneAndManyApps(rig, Duration.ZERO, Figure.NEAR_ONE_APP, Figure.NEAR_MANY_APPS);
  }

  static void far(Rig rig) throws Exception {
    oneAndManyApps(rig, Duration.ofMillis(2), Figure.FAR_ONE_APP, Figure.FAR_MANY_APPS);
  }

  /** The apps are made through a node without the delay, which then stops. */
  static void thousandApps(Rig rig) throws InterruptedException {
    Database database = rig.database();
    Subject maker = rig.start(rig.node().database(database));
    var ledger = new Ledger();
    List<Account> apps = pushingApps(rig, maker, rig.options.size(1000, 10), ledger);
    maker.node().stop();

    Database distant = database.through(network(rig, Duration.ofMillis(5)));
    long start = System.nanoTime();
    Subject one = rig.start(rig.node().database(distant));
    one.node().admin().get("/readyz").expect(200);
    rig.record(Figure.THOUSAND_APPS_READY, (System.nanoTime() - start) / 1e6);
    Subject other = rig.start(rig.node().database(distant));

    Load load = Publishers.paced(rig.wire, requests(apps, one, other), ledger, QUIET_RATE);
    Wait.sleep(rig.options.seconds(15));
    ledger.acceptanceTimes();
    ledger.arrivalTimes();
    Wait.sleep(rig.options.seconds(35));
    load.finish();
    rig.record(Figure.THOUSAND_APPS_P99, Meter.millis(ledger.acceptanceTimes(), 99));
    rig.note(
        "  until the push arrives: %.1f ms".formatted(Meter.millis(ledger.arrivalTimes(), 99)));
  }

  static void twoNodes(Rig rig) throws Exception {
    Database database = rig.database();
    Subject one = rig.start(rig.node().database(database));
    Subject other = rig.start(rig.node().database(database));
    var ledger = new Ledger();
    List<Request> requests = requests(pushingApps(rig, one, 1, ledger), one, other);
    one.meter().enter(Figure.TWO_NODES, ledger, () -> Publishers.flood(rig.wire, requests, ledger));
  }

  /** A quiet app's publishes beside a flood, before and after a second node joins the flood. */
  static void quietApp(Rig rig) throws InterruptedException {
    Database database = rig.database();
    Subject one = rig.start(rig.node().database(database));
    var busyLedger = new Ledger();
    List<Account> busy = pushingApps(rig, one, 1, busyLedger);
    Account quiet = one.app("quiet");
    Ledger ledger = quiet.receiver(rig.wire, TOPIC);
    Load steady = Publishers.paced(rig.wire, quiet.door().single(TOPIC), ledger, QUIET_RATE);

    rig.record(
        Figure.BESIDE_ONE_NODE, p99Beside(rig, one, requests(busy, one), busyLedger, ledger));
    Subject other = rig.start(rig.node().database(database));
    rig.record(
        Figure.BESIDE_TWO_NODES,
        p99Beside(rig, other, requests(busy, one, other), busyLedger, ledger));
    steady.finish();
  }

  private static double p99Beside(
      Rig rig, Subject coldest, List<Request> flood, Ledger busy, Ledger quiet)
      throws InterruptedException {
    Load load = Publishers.flood(rig.wire, flood, busy);
    coldest.meter().warmUp(busy::arrived);
    quiet.acceptanceTimes();
    Wait.sleep(rig.options.seconds(15));
    double p99 = Meter.millis(quiet.acceptanceTimes(), 99);
    load.finish();
    return p99;
  }

  private static void oneAndManyApps(Rig rig, Duration roundTrip, Figure one, Figure many)
      throws Exception {
    Subject subject =
        rig.start(rig.node().database(rig.database().through(network(rig, roundTrip))));
    Throughput.push(rig, subject.meter(), subject.app(), one);
    var ledger = new Ledger();
    List<Request> requests =
        requests(pushingApps(rig, subject, rig.options.size(50, 5), ledger), subject);
    subject.meter().enter(many, ledger, () -> Publishers.flood(rig.wire, requests, ledger));
  }

  private static TcpProxy network(Rig rig, Duration roundTrip) {
    TcpProxy network = TcpProxy.to(Postgres.shared().port()).roundTrip(roundTrip);
    rig.onClose(network::close);
    return network;
  }

  /** New apps that all push to one receiver. */
  private static List<Account> pushingApps(Rig rig, Subject subject, int count, Ledger ledger) {
    String url = Receivers.prompt(rig.wire, ledger);
    List<Account> apps = IntStream.range(0, count).mapToObj(i -> subject.app("app" + i)).toList();
    apps.forEach(app -> app.push(TOPIC, url));
    return apps;
  }

  /** A publish to each app through each node. */
  private static List<Request> requests(List<Account> apps, Subject... nodes) {
    return Stream.of(nodes)
        .flatMap(node -> apps.stream().map(app -> new Door(node.node().port(), app.door().token())))
        .map(door -> door.single(TOPIC))
        .toList();
  }
}
