package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.squirrelmq.BaseUrl;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Requests to RabbitMQ's management API. */
public final class ManagementClient {
  private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(5);
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final BaseUrl server;
  private final String api;
  private final String authorization;

  /** A reply whose status is an error. */
  public static final class ErrorReply extends IOException {
    private static final long serialVersionUID = 1L;

    private final int status;

    private ErrorReply(int status, String message) {
      super(message);
      this.status = status;
    }

    public int status() {
      return status;
    }
  }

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

  /** Signs in as the user in the URL, else with {@code otherwise}, which is USER:PASSWORD. */
  public ManagementClient(BaseUrl server, String otherwise) {
    this.server = server;
    this.api = server.path().endsWith("/api") ? "/" : "/api/";
    String credentials =
        server.userInfo() == null
            ? otherwise
            : URLDecoder.decode(server.userInfo().replace("+", "%2B"), UTF_8);
    this.authorization = "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
  }

  /** A call without a body returns a missing JSON node if the resource does not exist. */
  public JsonNode call(String method, @Nullable Object body, String... path) throws IOException {
    return request(method, body, resource(path));
  }

  /** Lists only some fields, named with commas between them, which spares the statistics. */
  public JsonNode list(String columns, String... path) throws IOException {
    return request("GET", null, resource(path) + "?columns=" + columns);
  }

  private String resource(String... path) {
    return Stream.of(path).map(BrokerUrl::encode).collect(Collectors.joining("/", api, ""));
  }

  private JsonNode request(String method, @Nullable Object body, String resource)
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
      String hint =
          reply.statusCode() == 401
              ? "; its user needs the right password, and the tag administrator"
              : "";
      throw new ErrorReply(
          reply.statusCode(),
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
}
