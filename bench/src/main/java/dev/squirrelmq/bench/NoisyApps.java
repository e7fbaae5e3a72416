package dev.squirrelmq.bench;

import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Load;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Receivers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.bench.load.Stamp;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Database;
import dev.squirrelmq.testbed.Postgres;
import dev.squirrelmq.testbed.TcpProxy;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Costly things that one app may do, each watched by a {@link Bystander} on the same node. */
final class NoisyApps {
  private static final String TOPIC = "noise";
  private static final Map<String, Object> PULL = Map.of("target", Map.of("type", "pull"));

  private NoisyApps() {}

  /** One message every 2 seconds to 2,000 subscriptions, on two nodes 2 ms from PostgreSQL. */
  static void clusterFanOut(Rig rig) throws InterruptedException {
    TcpProxy network = TcpProxy.to(Postgres.shared().port()).withRoundTrip(Duration.ofMillis(2));
    rig.onClose(network::close);
    Database distant = rig.database().through(network);
    Subject subject = rig.start(rig.node().database(distant));
    rig.start(rig.node().database(distant));
    Bystander bystander = new Bystander(rig, subject);
    Account noisy = subject.app();
    subscribe(noisy, rig.options.size(2000, 10), PULL);
    bystander.watch(
        Figure.CLUSTER_FAN_OUT_STALL,
        Figure.CLUSTER_FAN_OUT_REFUSALS,
        () -> {
          for (int i = 0; i < rig.options.size(15, 2); i++) {
            publish(rig, noisy, 1);
            Wait.sleep(rig.options.seconds(2));
          }
        });
  }

  /** A rate limit keeps the backlogs. The clock starts when the new process listens. */
  static void restart(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Bystander bystander = new Bystander(rig, subject);
    Account noisy = subject.app();
    subscribe(
        noisy, rig.options.size(2000, 10), Map.of("target", pushTarget(rig), "ratePerSecond", 0.1));
    publish(rig, noisy, 100);
    subject.node().restart();
    bystander.watch(
        Figure.RESTART_STALL, Figure.RESTART_REFUSALS, () -> Wait.sleep(rig.options.seconds(15)));
  }

  static void expiry(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Bystander bystander = new Bystander(rig, subject);
    Account noisy = subject.app();
    int subscriptions = rig.options.size(1000, 10);
    subscribe(noisy, subscriptions, PULL);
    publish(rig, noisy, 100, "\"ttl\":\"" + rig.options.seconds(10).toMillis() + "ms\"");
    bystander.watch(
        Figure.EXPIRY_STALL,
        Figure.EXPIRY_REFUSALS,
        () -> awaitTotal(noisy, "dead", 100L * subscriptions));
  }

  /** A client key keeps 200 pulls of up to 1,000 messages open, and a message wakes them. */
  static void longPolls(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Bystander bystander = new Bystander(rig, subject);
    Account noisy = subject.app();
    var key = noisy.api().put("/v1/keys/partner", Map.of("subscribe", List.of(TOPIC))).ok();
    Api partner = noisy.api().token(key.path("token").asText());
    partner.put("/v1/subscriptions/polled", settings(PULL)).ok();
    var pull = Map.of("max", 1000, "wait", rig.options.seconds(2).toMillis() + "ms");
    bystander.watch(
        Figure.LONG_POLLS_STALL,
        Figure.LONG_POLLS_REFUSALS,
        () -> {
          for (int round = 0; round < rig.options.size(5, 1); round++) {
            var polls =
                callAtOnce(
                    rig.options.size(200, 5),
                    partner,
                    "POST",
                    "/v1/subscriptions/polled/pull",
                    pull);
            Wait.sleep(rig.options.seconds(1));
            publish(rig, noisy, 1);
            awaitAnswers(polls);
          }
        });
  }

  static void wideBatch(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Bystander bystander = new Bystander(rig, subject);
    Account noisy = subject.app();
    int subscriptions = rig.options.size(5000, 10);
    subscribe(noisy, subscriptions, PULL);
    bystander.watch(
        Figure.WIDE_BATCH_STALL,
        Figure.WIDE_BATCH_REFUSALS,
        () -> {
          publish(rig, noisy, 100);
          awaitTotal(noisy, "pending", 100L * subscriptions);
        });
  }

  /** A batch of 200 to 400 push subscriptions, on a node with 4,096 file descriptors. */
  static void pushBurst(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node().fileDescriptors(4096));
    Bystander bystander = new Bystander(rig, subject);
    Account noisy = subject.app();
    int subscriptions = rig.options.size(400, 5);
    subscribe(noisy, subscriptions, Map.of("target", pushTarget(rig)));
    bystander.watch(
        Figure.PUSH_BURST_STALL,
        Figure.PUSH_BURST_REFUSALS,
        () -> {
          publish(rig, noisy, 200);
          awaitTotal(noisy, "delivered", 200L * subscriptions);
        });
    rig.record(Figure.PUSH_BURST_FAILURES, (double) total(noisy, "failed"));
  }

  /** Thirty instances start, and each declares a subscription that has a million pending. */
  static void redeclare(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Bystander bystander = new Bystander(rig, subject);
    Account noisy = subject.app();
    subscribe(noisy, 1, PULL);
    noisy.fill(rig.wire, TOPIC, new Ledger(0), million(rig));
    bystander.watch(
        Figure.REDECLARE_STALL,
        Figure.REDECLARE_REFUSALS,
        () ->
            awaitAnswers(
                callAtOnce(30, noisy.api(), "PUT", "/v1/subscriptions/s0", settings(PULL))));
  }

  /** The same app also has short delays to another subscription, which must stay on time. */
  static void millionDue(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Bystander bystander = new Bystander(rig, subject);
    Account noisy = subject.app();
    subscribe(noisy, 1, PULL);
    Ledger others = noisy.receiver(rig.wire, "other");
    Instant due = Instant.now().plus(rig.options.seconds(60));
    noisy.fill(rig.wire, TOPIC, new Ledger(0), million(rig), "\"deliverAt\":\"" + due + "\"");
    Duration left = Duration.between(Instant.now(), due).minus(rig.options.seconds(3));
    if (left.isNegative() && !rig.options.quick()) {
      throw new IllegalStateException("the messages fell due before all were published");
    }
    Wait.sleep(left);

    long delay = rig.options.seconds(1).toMillis();
    Request delayed = noisy.door().single("other", "Squirrel-Delay: " + delay + "ms");
    Load load = Publishers.paced(rig.wire, delayed, others, 50);
    bystander.watch(
        Figure.MILLION_DUE_STALL,
        Figure.MILLION_DUE_REFUSALS,
        () -> awaitTotal(noisy, "pending", million(rig)));
    load.finish();
    rig.record(Figure.MILLION_DUE_LATENESS, Meter.millis(others.arrivalTimes(), 100) - delay);
  }

  /** Ten messages of one topic are replayed from among a million kept messages. */
  static void replay(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Bystander bystander = new Bystander(rig, subject);
    Account noisy = subject.app();
    publish(rig, noisy, 10);
    noisy.fill(rig.wire, "common", new Ledger(0), million(rig));
    subscribe(noisy, 1, PULL);
    bystander.watch(
        Figure.REPLAY_STALL,
        Figure.REPLAY_REFUSALS,
        () -> {
          long start = System.nanoTime();
          var reply = noisy.api().post("/v1/subscriptions/s0/replay", Map.of("topic", TOPIC)).ok();
          rig.record(Figure.REPLAY_TIME, (System.nanoTime() - start) / 1e6);
          if (reply.path("count").asInt() != 10) {
            throw new IllegalStateException("the replay answered " + reply);
          }
        });
  }

  private static int million(Rig rig) {
    return rig.options.size(1_000_000, 1000);
  }

  /** The receiver has its own thread, so that its work does not count as the bystander's delay. */
  private static Map<String, Object> pushTarget(Rig rig) {
    return Map.of("type", "http", "url", Receivers.prompt(rig.anotherWire(), new Ledger()));
  }

  private static Map<String, Object> settings(Map<String, Object> given) {
    Map<String, Object> settings = new HashMap<>(given);
    settings.put("topics", List.of(TOPIC));
    return settings;
  }

  /** Makes the subscriptions s0, s1 and so on. */
  private static void subscribe(Account app, int count, Map<String, Object> given) {
    IntStream.range(0, count)
        .parallel()
        .forEach(i -> app.api().put("/v1/subscriptions/s" + i, settings(given)).ok());
  }

  /** Sends one batch. A refusal is tried again. */
  private static void publish(Rig rig, Account app, int messages, String... members)
      throws InterruptedException {
    Request batch = app.door().batch(TOPIC, messages, Stamp.TINY, members);
    Publishers.pile(rig.wire, batch, new Ledger(0), messages);
  }

  private static List<CompletableFuture<Api.Reply>> callAtOnce(
      int count, Api api, String method, String path, Object body) {
    return Stream.generate(() -> api.sendAsync(method, path, body)).limit(count).toList();
  }

  /** The noisy app itself may be told to slow down. */
  private static void awaitAnswers(List<CompletableFuture<Api.Reply>> calls) {
    calls.stream()
        .map(CompletableFuture::join)
        .filter(reply -> reply.status() != 429 && reply.status() != 503)
        .forEach(Api.Reply::ok);
  }

  private static long total(Account app, String name) {
    return app.api().get("/v1/overview").ok().required(name).asLong();
  }

  private static void awaitTotal(Account app, String name, long count) {
    Wait.until(() -> total(app, name) >= count, () -> count + " " + name);
  }
}
