package dev.squirrelmq.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Api.Reply;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One subscription, as one caller sees it. */
record Subscriber(Caller caller, String name) {
  /** One delivery of a pull's reply. */
  record Pulled(String receipt, int attempt, JsonNode message) {
    static List<Pulled> from(Reply reply) {
      return reply
          .ok()
          .get("deliveries")
          .valueStream()
          .map(
              d ->
                  new Pulled(d.get("receipt").asText(), d.get("attempt").asInt(), d.get("message")))
          .toList();
    }

    String id() {
      return message.get("id").asText();
    }

    String body() {
      return message.get("body").asText();
    }
  }

  Subscriber as(Caller other) {
    return new Subscriber(other, name);
  }

  String path() {
    return "/v1/subscriptions/" + name;
  }

  JsonNode get() {
    return caller.get(path()).ok();
  }

  JsonNode patch(String fields) {
    return caller.patch(path(), fields).expect(200).json();
  }

  Reply tryTo(String action, String... fields) {
    return caller.post(path() + "/" + action, fields);
  }

  JsonNode act(String action, String... fields) {
    return tryTo(action, fields).expect(200).json();
  }

  /** Runs an action on a selection, and returns its count. */
  int count(String action, String... fields) {
    return act(action, fields).get("count").asInt();
  }

  static String ids(String... ids) {
    return "ids: ['" + String.join("', '", ids) + "']";
  }

  /** One pull, which does not wait and whose lease outlasts any test. */
  List<Pulled> pull(String... fields) {
    ObjectNode request = Caller.object("max: 1000, lease: '1h'").setAll(Caller.object(fields));
    return Pulled.from(caller.api().post(path() + "/pull", request));
  }

  /** Starts a long poll. */
  CompletableFuture<List<Pulled>> poll() {
    var request = Caller.object("wait: '60s', lease: '1h'");
    return caller.api().sendAsync("POST", path() + "/pull", request).thenApply(Pulled::from);
  }

  /** Waits until the node that the caller talks to has that many of its pulls open. */
  void awaitOpenPulls(int count) {
    String app = caller.api().appName();
    String line =
        "squirrel_pulls_open{app=\"%s\",subscription=\"%s\"} %d.0".formatted(app, name, count);
    Api admin = new Api(caller.api().url()).token(NodeProcess.ADMIN_TOKEN);
    Wait.until(() -> admin.get("/metrics").expect(200).text().contains(line), () -> line);
  }

  /** Pulls until it has that many. */
  List<Pulled> take(int count, String... fields) {
    List<Pulled> taken = new ArrayList<>();
    Wait.until(
        () -> {
          String max = "max: " + Math.min(1000, count - taken.size());
          taken.addAll(pull(String.join(", ", concat(fields, max, "wait: '5s'"))));
          return taken.size() >= count;
        },
        () -> count + " deliveries; got " + taken.size());
    return taken;
  }

  Pulled takeOne(String... fields) {
    return take(1, fields).get(0);
  }

  /** Makes a receipt call, and returns the receipts that were stale. */
  List<String> answer(String call, List<Pulled> deliveries, String... fields) {
    ObjectNode body = Caller.object(fields);
    var receipts = body.putArray("receipts");
    deliveries.forEach(delivery -> receipts.add(delivery.receipt()));
    JsonNode stale = caller.api().post(path() + "/" + call, body).expect(200).json().get("stale");
    return stale.valueStream().map(JsonNode::asText).toList();
  }

  /** Makes a receipt call that must count. */
  void settle(String call, Pulled delivery, String... fields) {
    assertThat(answer(call, List.of(delivery), fields)).as("stale receipts").isEmpty();
  }

  /** The message's delivery to this subscription; a missing node if there is none. */
  JsonNode delivery(String id) {
    JsonNode deliveries = caller.trace(id).get("deliveries");
    return deliveries.path(Caller.column(deliveries, "subscription").indexOf(name));
  }

  String state(String id) {
    return delivery(id).path("state").asText();
  }

  JsonNode await(String id, String state) {
    return Wait.until(() -> delivery(id), found -> found.path("state").asText().equals(state));
  }

  /** Waits until the delivery is dead, and returns why. */
  String awaitDeath(String id) {
    return await(id, "dead").get("deadReason").asText();
  }

  /** Waits until the trace shows that many attempts, and returns the delivery. */
  JsonNode awaitAttempts(String id, int count) {
    return Wait.until(() -> delivery(id), found -> found.path("attempts").size() >= count);
  }

  /** Waits for a value at a JSON pointer into the subscription. */
  JsonNode awaitField(String pointer, Object value) {
    return Wait.until(this::get, found -> found.at(pointer).asText().equals(value.toString()));
  }

  /** The ids of its deliveries in that state, oldest first. */
  List<String> listed(String state) {
    return caller.list(path() + "/deliveries?limit=1000&state=" + state, "messageId");
  }

  private static List<String> concat(String[] fields, String... more) {
    return Stream.concat(Stream.of(fields), Stream.of(more)).toList();
  }
}
