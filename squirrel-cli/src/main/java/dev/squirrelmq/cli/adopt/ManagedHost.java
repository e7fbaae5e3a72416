package dev.squirrelmq.cli.adopt;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.BaseUrl;
import dev.squirrelmq.Rules;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.cli.adopt.Definitions.Binding;
import dev.squirrelmq.cli.adopt.Definitions.Policy;
import dev.squirrelmq.rabbitmq.ManagementClient;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A virtual host of a running broker, through the management API. Each change can be repeated. */
public final class ManagedHost {
  private static final String QUEUE_COLUMNS =
      "name,type,durable,auto_delete,exclusive,arguments,consumers,policy";

  private final ManagementClient client;
  private final String name;

  private interface Request {
    JsonNode send() throws IOException;
  }

  public ManagedHost(String url, String name) {
    BaseUrl server = BaseUrl.parse("the management API's URL", url);
    if (server.userInfo() == null) {
      throw new SquirrelException.Invalid(
          "the management API's URL needs a user, as in http://USER:PASSWORD@HOST:15672");
    }
    this.client = new ManagementClient(server, "");
    this.name = name;
  }

  public Definitions read() {
    ObjectNode lists = JsonNodeFactory.instance.objectNode();
    JsonNode queues = send(() -> client.list(QUEUE_COLUMNS, "queues", name));
    if (queues.isMissingNode()) {
      throw new SquirrelException.NotFound(
          "not-found", "the management API at that URL knows no virtual host " + Rules.quote(name));
    }
    lists.set("queues", queues);
    lists.set("exchanges", send(() -> client.list("name,type,durable", "exchanges", name)));
    lists.set("bindings", call("GET", null, "bindings", name));
    lists.set("policies", call("GET", null, "policies", name));
    return new DefinitionsReader("the management API", lists, null).read();
  }

  String name() {
    return name;
  }

  /** The keys with which each queue is bound to an exchange. */
  Map<String, Set<String>> keysByQueue(String exchange) {
    Map<String, Set<String>> keys = new HashMap<>();
    for (JsonNode binding : call("GET", null, "exchanges", name, exchange, "bindings", "source")) {
      keys.computeIfAbsent(binding.path("destination").asText(), queue -> new HashSet<>())
          .add(binding.path("routing_key").asText());
    }
    return keys;
  }

  void declareInternalExchange(String exchange) {
    call(
        "PUT",
        Map.of("type", "fanout", "durable", true, "internal", true),
        "exchanges",
        name,
        exchange);
  }

  void bind(Binding binding) {
    call(
        "POST",
        Map.of("routing_key", binding.key(), "arguments", binding.arguments()),
        "bindings",
        name,
        "e",
        binding.exchange(),
        "q",
        binding.destination());
  }

  void unbind(Binding binding) {
    call(
        "DELETE",
        null,
        "bindings",
        name,
        "e",
        binding.exchange(),
        "q",
        binding.destination(),
        binding.id());
  }

  void put(Policy policy) {
    call(
        "PUT",
        Map.of(
            "pattern", policy.pattern(),
            "apply-to", policy.applyTo(),
            "priority", policy.priority(),
            "definition", policy.definition()),
        "policies",
        name,
        policy.name());
  }

  void delete(Policy policy) {
    call("DELETE", null, "policies", name, policy.name());
  }

  /** Puts a message without a body at the end of a queue. */
  void enqueue(String queue, Map<String, Object> headers) {
    call(
        "POST",
        Map.of(
            "routing_key",
            queue,
            "payload",
            "",
            "payload_encoding",
            "string",
            "properties",
            Map.of("headers", headers)),
        "exchanges",
        name,
        "amq.default",
        "publish");
  }

  private JsonNode call(String method, @Nullable Object body, String... path) {
    return send(() -> client.call(method, body, path));
  }

  private static JsonNode send(Request request) {
    try {
      return request.send();
    } catch (ManagementClient.ErrorReply e) {
      if (e.status() == 401 || e.status() == 403) {
        throw new SquirrelException.Forbidden("forbidden", String.valueOf(e.getMessage()));
      }
      throw e.status() < 500
          ? new SquirrelException.Invalid(String.valueOf(e.getMessage()))
          : away(e);
    } catch (JsonProcessingException e) {
      throw new SquirrelException.Invalid(
          "that URL is not RabbitMQ's management API: it does not answer in JSON");
    } catch (IOException e) {
      throw away(e);
    }
  }

  private static SquirrelException away(IOException e) {
    return new SquirrelException.Unavailable("broker-away", String.valueOf(e.getMessage()), e);
  }
}
