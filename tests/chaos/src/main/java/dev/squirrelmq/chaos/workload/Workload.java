package dev.squirrelmq.chaos.workload;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.chaos.history.History.Peek;
import dev.squirrelmq.chaos.history.History.Sink;
import dev.squirrelmq.chaos.history.Recorder;
import dev.squirrelmq.chaos.system.Backing;
import dev.squirrelmq.chaos.system.Deployment;
import dev.squirrelmq.chaos.system.Member;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Wait;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Two apps with the same topics and subscription names, and their publishers and consumers. Beside
 * them, a third app's receiver is slow and always fails.
 */
public final class Workload implements AutoCloseable {
  private static final String MAIN = "default";
  private static final String OTHER = "other";
  private static final Sink INBOX = new Sink(MAIN, "inbox", true);
  private static final Map<String, Object> RETRY =
      Map.of("maxAttempts", 3, "initialDelay", "50ms", "maxDelay", "500ms");

  private final Deployment deployment;
  private final Recorder recorder;
  private final Random seeds;
  private final Crew publishers;
  private final Crew consumers;
  private final PushConsumer pushes;
  private final Map<String, String> tokens = new HashMap<>();
  private final List<Sink> sinks = new ArrayList<>();
  private final List<ScheduledJob> jobs = new ArrayList<>();
  private final AtomicLong redriven = new AtomicLong();
  private final Transactions transactions;
  private final Optional<KafkaTraffic> kafka;

  /** Sets everything up, and starts the traffic. */
  public Workload(Deployment deployment, Recorder recorder, long seed, double perSecond)
      throws IOException, SQLException {
    this.deployment = deployment;
    this.recorder = recorder;
    seeds = new Random(seed);
    publishers = new Crew(recorder);
    consumers = new Crew(recorder);
    pushes = new PushConsumer(random(), recorder);
    stickNeighbour();
    List<Route> main = openApp(MAIN);
    List<Route> other = openApp(OTHER);
    deployment.backing().ifPresent(backing -> main.addAll(openQueues(backing)));
    subscribe(INBOX, List.of(Transactions.TOPIC), Map.of("type", "pull"));
    transactions = new Transactions(deployment, token(MAIN), INBOX, random(), recorder);
    for (String missed : List.of("all", "one", "none")) {
      jobs.add(new ScheduledJob(admin(MAIN), caller(MAIN), missed));
    }

    var pace = new Pace(perSecond, recorder);
    kafka = deployment.kafka().map(broker -> new KafkaTraffic(broker, random(), recorder));
    kafka.ifPresent(traffic -> main.add(openKafka(traffic, main, pace)));
    for (int i = 0; i < 6; i++) {
      String name = "publisher" + i;
      Caller caller = caller(i < 4 ? MAIN : OTHER);
      var publisher = new Publisher(name, caller, i < 4 ? main : other, pace, random(), recorder);
      publishers.hire(name, publisher::step);
    }
    publishers.hire("outbox", transactions::produce);
    consumers.hire("redriver", this::redrive);
    hirePeeker();
  }

  public void stopPublishing() throws InterruptedException, SQLException {
    publishers.finish();
    transactions.recordCommits();
    for (ScheduledJob job : jobs) {
      recorder.add(job.finish());
    }
  }

  /** What the nodes say is still scheduled, pending or dead, the stuck neighbour aside. */
  public long open() throws InterruptedException {
    long open = 0;
    for (String app : List.of(MAIN, OTHER)) {
      open +=
          caller(app)
              .once("GET", "/v1/overview", "")
              .map(Api.Reply::ok)
              .map(it -> sum(it, "scheduled", "pending", "dead"))
              .orElse(1L);
    }
    return open;
  }

  public long redriven() {
    return redriven.get();
  }

  public Map<Integer, Integer> effects() throws SQLException {
    return transactions.effects();
  }

  @Override
  public void close() {
    publishers.dismiss();
    consumers.dismiss();
    transactions.close();
    kafka.ifPresent(KafkaTraffic::close);
    pushes.close();
  }

  private List<Route> openApp(String app) {
    admin(MAIN).put("/v1/apps/" + app, "{}").ok();
    tokens.put(app, key(app, "service", Map.of("role", "owner")));
    var push = new Sink(app, "push", false);
    var pull = new Sink(app, "pull", false);
    subscribe(push, List.of("to.push", "both.#"), http(pushes.open(push)));
    subscribe(pull, List.of("to.pull", "both.*"), Map.of("type", "pull"));
    for (int i = 0; i < 2; i++) {
      consumers.hire(
          pull.toString(), new PullConsumer(pull, caller(app), random(), recorder)::step);
    }
    var toPush = new Route("to.push", List.of(push), true);
    var toPull = new Route("to.pull", List.of(pull), true);
    var toBoth = new Route("both.ways", List.of(push, pull), true);
    return new ArrayList<>(List.of(toPush, toPush, toPush, toPull, toPull, toPull, toBoth));
  }

  private List<Route> openQueues(Backing backing) {
    List<Route> routes = new ArrayList<>();
    for (boolean receipts : List.of(true, false)) {
      var sink = new Sink(MAIN, receipts ? Backing.RECEIPTS_QUEUE : "hand-off", false);
      var route = new Route("to." + sink.name(), List.of(sink), receipts);
      subscribe(
          sink,
          List.of(route.topic()),
          Map.of("type", "amqp", "queue", sink.name(), "receipts", receipts));
      Caller caller = receipts ? caller(MAIN) : null;
      var consumer = new QueueConsumer(sink, backing, caller, random(), recorder);
      consumers.hire(sink.toString(), consumer::step);
      routes.add(route);
    }
    return routes;
  }

  /** What comes in goes to the push and the pull. Gives the route that leads out to Kafka. */
  private Route openKafka(KafkaTraffic traffic, List<Route> routes, Pace pace) {
    Route in =
        routes.stream().max(Comparator.comparingInt(route -> route.sinks().size())).orElseThrow();
    admin(MAIN)
        .put(
            "/v1/sources/kafka",
            Map.of("type", "kafka", "topics", List.of(KafkaTraffic.IN), "topic", in.topic()))
        .ok();
    publishers.hire("kafka producer", () -> traffic.produce(in, pace));
    var sink = new Sink(MAIN, "kafka", false);
    var out = new Route("to.kafka", List.of(sink), true);
    subscribe(sink, List.of(out.topic()), Map.of("type", "kafka", "topic", KafkaTraffic.OUT));
    consumers.hire(sink.toString(), () -> traffic.consume(sink));
    return out;
  }

  private void stickNeighbour() {
    admin(MAIN).put("/v1/apps/stuck", "{}").ok();
    var settings = Map.of("topics", List.of("#"), "target", http(pushes.openStuck()));
    admin("stuck").put("/v1/subscriptions/push", settings).ok();
    var backlog = Collections.nCopies(1000, Map.of("topic", "to.push", "body", "stuck"));
    admin("stuck").post("/v1/messages", backlog).ok();
  }

  /** Tries to read the newest message with another app's key, and with a third party's. */
  private void hirePeeker() {
    Map<String, Caller> strangers =
        Map.of(
            "another app's owner",
            caller(OTHER),
            "a client key",
            new Caller(deployment, key(MAIN, "partner", Map.of("publish", List.of("#")))));
    consumers.hire(
        "peeker",
        () -> {
          Thread.sleep(1000);
          JsonNode newest = caller(MAIN).insist("GET", "/v1/messages?limit=1", "").ok();
          for (JsonNode message : newest.path("items")) {
            String id = message.path("id").asText();
            for (var stranger : strangers.entrySet()) {
              for (String path : List.of("/v1/messages/" + id, "/v1/messages/" + id + "/body")) {
                int status = stranger.getValue().insist("GET", path, "").status();
                recorder.add(new Peek(stranger.getKey(), id, status));
              }
            }
          }
        });
  }

  /** A dead letter that could not be redriven would end the run as a loss. */
  private void redrive() throws InterruptedException {
    Thread.sleep(500);
    for (Sink sink : sinks) {
      caller(sink.app())
          .once("POST", "/v1/subscriptions/" + sink.name() + "/redrive", Map.of("all", true))
          .ifPresent(reply -> redriven.addAndGet(reply.ok().path("count").asLong()));
    }
  }

  private void subscribe(Sink sink, List<String> topics, Map<String, Object> target) {
    var settings = Map.of("topics", topics, "target", target, "retry", RETRY);
    admin(sink.app()).put("/v1/subscriptions/" + sink.name(), settings).ok();
    sinks.add(sink);
  }

  private String key(String app, String name, Map<String, Object> settings) {
    String token = admin(app).put("/v1/keys/" + name, settings).ok().path("token").asText();
    for (Member member : deployment.members()) {
      Wait.until(() -> member.admin().token(token).get("/v1/me").status(), status -> status == 200);
    }
    return token;
  }

  private static Map<String, Object> http(String url) {
    return Map.of("type", "http", "url", url, "timeout", "10s");
  }

  private static long sum(JsonNode object, String... fields) {
    return Arrays.stream(fields).mapToLong(field -> object.required(field).asLong()).sum();
  }

  private Api admin(String app) {
    return deployment.admin().app(app);
  }

  private String token(String app) {
    return requireNonNull(tokens.get(app));
  }

  private Caller caller(String app) {
    return new Caller(deployment, token(app));
  }

  private Random random() {
    return new Random(seeds.nextLong());
  }
}
