package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.squirrelmq.BaseUrl;
import dev.squirrelmq.SquirrelException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls to RabbitMQ's management API, for what AMQP cannot do. Each can be repeated. */
final class ManagementApi {
  private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(5);
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Map<String, String> ALL_RIGHTS =
      Map.of("configure", ".*", "write", ".*", "read", ".*");

  private final BaseUrl server;
  private final String api;
  private final String authorization;
  private final String brokerUser;
  private final BrokerNames names;

  /** Loaded at the first call, to keep it out of a node's start. */
  private static final class Clients {
    static final ObjectMapper JSON = new ObjectMapper();
    static final HttpClient HTTP = builder().build();

    /** For a host whose address is in the URI, where no list of proxy exceptions would match. */
    static final HttpClient DIRECT = builder().proxy(HttpClient.Builder.NO_PROXY).build();

    private static HttpClient.Builder builder() {
      return HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(CONNECT_PATIENCE);
    }
  }

  /** Signs in as the user in {@code url}, else as the broker's. */
  ManagementApi(String url, BrokerUrl broker, BrokerNames names) {
    this.server = parse(url);
    this.api = server.path().endsWith("/api") ? "/" : "/api/";
    String credentials =
        server.userInfo() == null
            ? broker.user() + ":" + broker.password()
            : URLDecoder.decode(server.userInfo().replace("+", "%2B"), UTF_8);
    this.authorization = "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    this.brokerUser = broker.user();
    this.names = names;
  }

  /** Makes a virtual host if there is none, and lets Squirrel in. */
  void provision(String virtualHost) throws IOException {
    if (call("GET", null, "vhosts", virtualHost).isMissingNode()) {
      call("PUT", Map.of("description", mark()), "vhosts", virtualHost);
    }
    call("PUT", ALL_RIGHTS, "permissions", virtualHost, brokerUser);
  }

  /** Deletes a virtual host with all that is in it, unless someone else has made it. */
  void deleteVirtualHost(String virtualHost) throws IOException {
    if (call("GET", null, "vhosts", virtualHost).path("description").asText().equals(mark())) {
      call("DELETE", null, "vhosts", virtualHost);
    }
  }

  /** Makes a user that can enter one virtual host and nothing else, or sets its password. */
  void putUser(long keyId, String password, String virtualHost) throws IOException {
    call("PUT", Map.of("password", password, "tags", ""), "users", names.user(keyId));
    call("PUT", ALL_RIGHTS, "permissions", virtualHost, names.user(keyId));
  }

  /** The broker closes the user's connections too. */
  void deleteUser(long keyId) throws IOException {
    call("DELETE", null, "users", names.user(keyId));
  }

  /** The keys of this installation that have a user. */
  Set<Long> keysWithUsers() throws IOException {
    Pattern ours = Pattern.compile(Pattern.quote(names.userPrefix()) + "(\\d{1,19})");
    Set<Long> ids = new HashSet<>();
    for (JsonNode user : call("GET", null, "users")) {
      Matcher name = ours.matcher(user.path("name").asText());
      if (name.matches()) {
        ids.add(Long.parseLong(name.group(1)));
      }
    }
    return ids;
  }

  /** Returns a missing JSON node if the resource does not exist. */
  JsonNode read(String... path) throws IOException {
    return call("GET", null, path);
  }

  /** The name, the arguments and the policy of each queue in a virtual host. */
  JsonNode queues(String virtualHost) throws IOException {
    return request(
        "GET",
        null,
        resource("queues", virtualHost) + "?columns=name,arguments,effective_policy_definition");
  }

  private String mark() {
    return "Made by Squirrel " + names.tag();
  }

  private JsonNode call(String method, @Nullable Map<String, String> body, String... path)
      throws IOException {
    return request(method, body, resource(path));
  }

  private String resource(String... path) {
    return Stream.of(path).map(BrokerUrl::encode).collect(Collectors.joining("/", api, ""));
  }

  private JsonNode request(String method, @Nullable Map<String, String> body, String resource)
      throws IOException {
    byte[] json = body == null ? new byte[0] : Clients.JSON.writeValueAsBytes(body);
    HttpResponse<byte[]> reply =
        send(
            resource,
            HttpRequest.newBuilder()
                .timeout(PATIENCE)
                .header("Authorization", authorization)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofByteArray(json)));
    if (reply.statusCode() == 404 && body == null) {
      return Clients.JSON.missingNode();
    }
    if (reply.statusCode() / 100 != 2) {
      String hint = reply.statusCode() == 401 ? "; its user needs the tag administrator" : "";
      throw new IOException(
          "the management API answers %d to %s %s%s"
              .formatted(reply.statusCode(), method, server + resource, hint));
    }
    return Clients.JSON.readTree(reply.body());
  }

  private HttpResponse<byte[]> send(String resource, HttpRequest.Builder request)
      throws IOException {
    HttpClient http = server.needsLookup() ? Clients.DIRECT : Clients.HTTP;
    try {
      return http.send(
          request.uri(server.resolve(resource)).build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      throw new IOException("no answer from the management API at " + server + api, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private static BaseUrl parse(String url) {
    try {
      return BaseUrl.parse("squirrel.rabbitmq.management-url", url);
    } catch (SquirrelException e) {
      throw new IllegalArgumentException(e.detail());
    }
  }
}
