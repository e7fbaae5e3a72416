package dev.squirrelmq.cli.adopt;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.cli.adopt.Definitions.Binding;
import dev.squirrelmq.cli.adopt.Definitions.Exchange;
import dev.squirrelmq.cli.adopt.Definitions.Policy;
import dev.squirrelmq.cli.adopt.Definitions.Queue;
import dev.squirrelmq.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads definitions as RabbitMQ 3 and 4 export them, for a whole broker or one virtual host. */
public final class DefinitionsReader {
  /** Every virtual host has these, and no export lists them. */
  private static final Map<String, String> BUILT_IN =
      Map.of(
          "amq.direct", "direct",
          "amq.fanout", "fanout",
          "amq.topic", "topic",
          "amq.headers", "headers",
          "amq.match", "headers");

  private final String origin;
  private final JsonNode root;
  private final @Nullable String virtualHost;

  DefinitionsReader(String origin, JsonNode root, @Nullable String virtualHost) {
    this.origin = origin;
    this.root = root;
    this.virtualHost = virtualHost;
  }

  /** Reads a file's text. The virtual host may be left out if only one has queues. */
  public static Definitions read(String file, String text, @Nullable String virtualHost) {
    JsonNode root = parse(file, text);
    if (!root.has("queues") || !root.has("bindings")) {
      throw new SquirrelException.Invalid(
          file
              + " is no export of RabbitMQ's definitions, which has the lists queues and bindings");
    }
    Set<String> hosts = new TreeSet<>();
    for (JsonNode queue : root.path("queues")) {
      if (queue.path("vhost").isTextual()) {
        hosts.add(queue.path("vhost").asText());
      }
    }
    String choice = hosts.stream().map(Rules::quote).collect(Collectors.joining(", "));
    if (virtualHost == null && hosts.size() > 1) {
      throw new SquirrelException.Invalid(
          file + " has queues in several virtual hosts; choose one with --vhost: " + choice);
    }
    if (virtualHost != null && !hosts.isEmpty() && !hosts.contains(virtualHost)) {
      throw new SquirrelException.NotFound(
          "not-found",
          "%s has no queues in the virtual host %s, only in %s"
              .formatted(file, Rules.quote(virtualHost), choice));
    }
    String only = hosts.size() == 1 ? hosts.iterator().next() : virtualHost;
    return new DefinitionsReader(file, root, hosts.isEmpty() ? null : only).read();
  }

  Definitions read() {
    Map<String, Exchange> exchanges = new TreeMap<>();
    BUILT_IN.forEach((name, type) -> exchanges.put(name, new Exchange(name, type, true)));
    for (JsonNode item : items("exchanges", "name", "type")) {
      String name = item.path("name").asText();
      exchanges.put(
          name,
          new Exchange(name, item.path("type").asText(), item.path("durable").asBoolean(true)));
    }
    Map<String, Queue> queues = new TreeMap<>();
    items("queues", "name").forEach(item -> queues.put(item.path("name").asText(), queue(item)));
    Map<String, List<Binding>> ofQueues = new HashMap<>();
    Map<String, List<Binding>> ofExchanges = new HashMap<>();
    for (JsonNode item :
        items("bindings", "source", "destination", "destination_type", "routing_key")) {
      Binding binding = binding(item);
      String kind = item.path("destination_type").asText();
      if (!kind.equals("queue") && !kind.equals("exchange")) {
        throw Rules.broken(origin + ": destination_type", kind, "must be queue or exchange");
      }
      // A running broker also lists the binding that each queue has to the default exchange.
      if (!binding.exchange().isEmpty()) {
        (kind.equals("queue") ? ofQueues : ofExchanges)
            .computeIfAbsent(binding.destination(), name -> new ArrayList<>())
            .add(binding);
      }
    }
    List<Policy> policies =
        items("policies", "name", "pattern").stream().map(DefinitionsReader::policy).toList();
    return new Definitions(exchanges, queues, ofQueues, ofExchanges, policies);
  }

  private static JsonNode parse(String file, String text) {
    try {
      return Json.mapper()
          .reader()
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(text);
    } catch (JsonProcessingException e) {
      // The parser's own message may quote the file, which holds the hashes of passwords.
      JsonLocation at = e.getLocation();
      throw new SquirrelException.Invalid(
          file
              + (at == null ? "" : ":" + at.getLineNr() + ":" + at.getColumnNr())
              + ": this is not valid JSON; give the file as RabbitMQ exported it");
    }
  }

  /** The items of a list that belong to the virtual host. Each must have these fields as text. */
  private List<JsonNode> items(String list, String... fields) {
    JsonNode all = root.path(list);
    if (!all.isArray() && !all.isMissingNode()) {
      throw new SquirrelException.Invalid(origin + ": " + list + " must be a list");
    }
    List<JsonNode> items = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      JsonNode item = all.get(i);
      for (String field : fields) {
        if (!item.path(field).isTextual()) {
          throw new SquirrelException.Invalid(
              "%s: %s[%d].%s must be a string".formatted(origin, list, i, field));
        }
      }
      if (virtualHost == null || item.path("vhost").asText(virtualHost).equals(virtualHost)) {
        items.add(item);
      }
    }
    return items;
  }

  private static Queue queue(JsonNode item) {
    JsonNode arguments = table(item.path("arguments"));
    return new Queue(
        item.path("name").asText(),
        arguments.path("x-queue-type").asText(item.path("type").asText("classic")),
        item.path("durable").asBoolean(true)
            && !item.path("auto_delete").asBoolean()
            && !item.path("exclusive").asBoolean(),
        arguments,
        item.path("consumers").isInt() ? Integer.valueOf(item.path("consumers").asInt()) : null,
        item.path("policy").textValue());
  }

  private static Binding binding(JsonNode item) {
    return new Binding(
        item.path("source").asText(),
        item.path("destination").asText(),
        item.path("routing_key").asText(),
        table(item.path("arguments")),
        item.path("properties_key").asText());
  }

  private static Policy policy(JsonNode item) {
    return new Policy(
        item.path("name").asText(),
        item.path("pattern").asText(),
        item.path("apply-to").asText("all"),
        item.path("priority").asInt(),
        table(item.path("definition")));
  }

  /** Some versions write an empty table as an empty list. */
  private static JsonNode table(JsonNode value) {
    return value.isObject() ? value : JsonNodeFactory.instance.objectNode();
  }
}
