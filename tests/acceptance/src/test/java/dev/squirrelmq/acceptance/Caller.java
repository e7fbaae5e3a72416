package dev.squirrelmq.acceptance;

import static dev.squirrelmq.testbed.Api.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Api.Reply;
import dev.squirrelmq.testbed.NodeProcess;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Wait;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One token's view of a node. Bodies are written as the fields of an object in relaxed JSON, such
 * as {@code "delay: '1h', tenant: 'acme'"}.
 */
record Caller(Api api) {
  static ObjectNode object(String... fields) {
    ObjectNode merged = (ObjectNode) json("{}");
    for (String some : fields) {
      merged.setAll((ObjectNode) json("{" + some + "}"));
    }
    return merged;
  }

  static ObjectNode envelope(String topic, String body, String... fields) {
    return object(fields).put("topic", topic).put("body", body);
  }

  /** The values of one field over the elements of an array. */
  static List<String> column(JsonNode array, String field) {
    return array.valueStream().map(element -> element.path(field).asText()).toList();
  }

  static Instant instant(JsonNode value) {
    return Instant.parse(value.asText());
  }

  Caller at(NodeProcess node) {
    return new Caller(api.at(node.url()));
  }

  Caller withToken(String token) {
    return new Caller(api.token(token));
  }

  Caller header(String name, String value) {
    return new Caller(api.header(name, value));
  }

  String appPath() {
    return "/v1/apps/" + api.appName();
  }

  Reply get(String path) {
    return api.get(path);
  }

  Reply delete(String path) {
    return api.delete(path);
  }

  Reply put(String path, String... fields) {
    return api.put(path, object(fields));
  }

  Reply patch(String path, String... fields) {
    return api.patch(path, object(fields));
  }

  Reply post(String path, String... fields) {
    return api.post(path, object(fields));
  }

  /** Follows a list through all its pages, and gives one field of each item. */
  List<String> list(String path, String field) {
    List<String> values = new ArrayList<>();
    String next = path;
    while (true) {
      JsonNode page = get(next).ok();
      values.addAll(column(page.get("items"), field));
      if (page.get("next").isNull()) {
        return values;
      }
      next = path + (path.contains("?") ? "&" : "?") + "cursor=" + page.get("next").asText();
    }
  }

  /** Makes a key, and returns its holder. */
  Caller newKey(String name, String... fields) {
    return withToken(put("/v1/keys/" + name, fields).expect(201).json().get("token").asText());
  }

  Reply tryPublish(String topic, String body, String... fields) {
    return api.post("/v1/messages", envelope(topic, body, fields));
  }

  /** Publishes a text, and returns its id. */
  String publish(String topic, String body, String... fields) {
    return tryPublish(topic, body, fields).expect(202).json().get("id").asText();
  }

  Reply tryPublishMany(int count, String topic, String... fields) {
    List<ObjectNode> batch =
        IntStream.range(0, count).mapToObj(n -> envelope(topic, "" + n, fields)).toList();
    return api.post("/v1/messages", batch);
  }

  /** Publishes the bodies 0, 1, 2… in one batch, and returns their ids. */
  List<String> publishMany(int count, String topic, String... fields) {
    return column(tryPublishMany(count, topic, fields).expect(202).json(), "id");
  }

  JsonNode trace(String id) {
    return get("/v1/messages/" + id).ok();
  }

  Instant publishedAt(String id) {
    return instant(trace(id).get("publishedAt"));
  }

  String state(String id) {
    return trace(id).get("state").asText();
  }

  void awaitState(String id, String state) {
    Wait.until(() -> trace(id), trace -> trace.get("state").asText().equals(state));
  }

  /** The ids of the messages that the query finds. */
  List<String> messages(String query) {
    return list("/v1/messages?" + query, "id");
  }

  /** Puts a pull subscription to every topic, unless the fields say otherwise. */
  Reply trySubscribe(String name, String... fields) {
    ObjectNode settings = object("topics: ['#'], target: {type: 'pull'}").setAll(object(fields));
    return api.put("/v1/subscriptions/" + name, settings);
  }

  Subscriber subscribe(String name, String... fields) {
    trySubscribe(name, fields).expect(201);
    return new Subscriber(this, name);
  }

  Subscriber subscribe(String name, Receiver receiver, String... fields) {
    String more = Stream.of(fields).map(field -> ", " + field).collect(Collectors.joining());
    return subscribe(name, target(receiver) + more);
  }

  /** The field of a push target, with more fields inside it. */
  static String target(Receiver receiver, String... fields) {
    return "target: " + object(fields).put("type", "http").put("url", receiver.url());
  }
}
