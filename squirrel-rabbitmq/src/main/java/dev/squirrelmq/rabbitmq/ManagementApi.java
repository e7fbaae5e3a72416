package dev.squirrelmq.rabbitmq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.BaseUrl;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The calls to RabbitMQ's management API, for what AMQP cannot do. Each can be repeated. */
final class ManagementApi {
  private static final Map<String, String> ALL_RIGHTS =
      Map.of("configure", ".*", "write", ".*", "read", ".*");

  private final ManagementClient client;
  private final String brokerUser;
  private final BrokerNames names;

  /** Signs in as the user in {@code url}, else as the broker's. */
  ManagementApi(String url, BrokerUrl broker, BrokerNames names) {
    this.client = new ManagementClient(parse(url), broker.user() + ":" + broker.password());
    this.brokerUser = broker.user();
    this.names = names;
  }

  /** Makes a virtual host if there is none, and lets Squirrel in. */
  void provision(String virtualHost) throws IOException {
    if (client.call("GET", null, "vhosts", virtualHost).isMissingNode()) {
      client.call("PUT", Map.of("description", mark()), "vhosts", virtualHost);
    }
    client.call("PUT", ALL_RIGHTS, "permissions", virtualHost, brokerUser);
  }

  /** Deletes a virtual host with all that is in it, unless someone else has made it. */
  void deleteVirtualHost(String virtualHost) throws IOException {
    if (client
        .call("GET", null, "vhosts", virtualHost)
        .path("description")
        .asText()
        .equals(mark())) {
      client.call("DELETE", null, "vhosts", virtualHost);
    }
  }

  /** Makes a user that can enter one virtual host and nothing else, or sets its password. */
  void putUser(long keyId, String password, String virtualHost) throws IOException {
    client.call("PUT", Map.of("password", password, "tags", ""), "users", names.user(keyId));
    client.call("PUT", ALL_RIGHTS, "permissions", virtualHost, names.user(keyId));
  }

  /** The broker closes the user's connections too. */
  void deleteUser(long keyId) throws IOException {
    client.call("DELETE", null, "users", names.user(keyId));
  }

  /** The keys of this installation that have a user. */
  Set<Long> keysWithUsers() throws IOException {
    Pattern ours = Pattern.compile(Pattern.quote(names.userPrefix()) + "(\\d{1,19})");
    Set<Long> ids = new HashSet<>();
    for (JsonNode user : client.call("GET", null, "users")) {
      Matcher name = ours.matcher(user.path("name").asText());
      if (name.matches()) {
        ids.add(Long.parseLong(name.group(1)));
      }
    }
    return ids;
  }

  /** Returns a missing JSON node if the resource does not exist. */
  JsonNode read(String... path) throws IOException {
    return client.call("GET", null, path);
  }

  /** The name, the arguments and the policy of each queue in a virtual host. */
  JsonNode queues(String virtualHost) throws IOException {
    return client.list("name,arguments,effective_policy_definition", "queues", virtualHost);
  }

  /** How a queue was declared, and its policy; a missing JSON node if it does not exist. */
  JsonNode queue(String virtualHost, String queue) throws IOException {
    return client.list(
        "type,durable,exclusive,auto_delete,arguments,effective_policy_definition",
        "queues",
        virtualHost,
        queue);
  }

  void putQueuePolicy(
      String virtualHost, String name, String pattern, int priority, Map<String, String> keys)
      throws IOException {
    Map<String, Object> policy =
        Map.of("pattern", pattern, "apply-to", "queues", "priority", priority, "definition", keys);
    client.call("PUT", policy, "policies", virtualHost, name);
  }

  /** The name and the type of each exchange in a virtual host. */
  JsonNode exchanges(String virtualHost) throws IOException {
    return client.list("name,type", "exchanges", virtualHost);
  }

  private String mark() {
    return "Made by Squirrel " + names.tag();
  }

  private static BaseUrl parse(String url) {
    try {
      return BaseUrl.parse("squirrel.rabbitmq.management-url", url);
    } catch (SquirrelException e) {
      throw new IllegalArgumentException(e.detail());
    }
  }
}
