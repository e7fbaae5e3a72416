package dev.squirrelmq.examples.partner.carrier;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.UUID;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/**
 * Stands in for the carrier's API, which knows nothing of Squirrel. It wants a client certificate
 * from the carrier's own authority, and a token from the carrier's OAuth2 server.
 */
public final class OrderEndpoint {
  private final String token = UUID.randomUUID().toString();
  private final String credentials;

  private OrderEndpoint(String clientIdAndSecret) {
    credentials = Base64.getEncoder().encodeToString(clientIdAndSecret.getBytes(UTF_8));
  }

  /** Takes {@code ID:SECRET} of its one client, and reads its certificates from the folder. */
  public static void main(String[] args) throws IOException {
    var endpoint = new OrderEndpoint(args[0]);
    var server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(wantClientCertificate());
    server.createContext("/oauth2/token", endpoint::issueToken);
    server.createContext("/orders", endpoint::takeOrder);
    server.start();
    System.out.println("listening on https://127.0.0.1:" + server.getAddress().getPort());
  }

  private void issueToken(HttpExchange exchange) throws IOException {
    if (!isAuthorized(exchange, "Basic " + credentials)) {
      reply(exchange, 401, "{\"error\": \"invalid_client\"}");
      return;
    }
    System.out.println("issued a token for " + body(exchange));
    reply(
        exchange,
        200,
        "{\"access_token\": \"" + token + "\", \"token_type\": \"Bearer\", \"expires_in\": 3600}");
  }

  private void takeOrder(HttpExchange exchange) throws IOException {
    if (!isAuthorized(exchange, "Bearer " + token)) {
      reply(exchange, 401, "{\"error\": \"invalid_token\"}");
      return;
    }
    String client = ((HttpsExchange) exchange).getSSLSession().getPeerPrincipal().getName();
    System.out.println("took from " + client + " the order " + body(exchange));
    reply(exchange, 200, "{}");
  }

  private static HttpsConfigurator wantClientCertificate() {
    var own = PemSslStoreDetails.forCertificate("carrier.pem").withPrivateKey("carrier.key");
    var trusted = PemSslStoreDetails.forCertificate("authority.pem");
    var context = SslBundle.of(new PemSslStoreBundle(own, trusted)).createSslContext();
    return new HttpsConfigurator(context) {
      @Override
      public void configure(HttpsParameters connection) {
        var parameters = context.getDefaultSSLParameters();
        parameters.setNeedClientAuth(true);
        connection.setSSLParameters(parameters);
      }
    };
  }

  private static boolean isAuthorized(HttpExchange exchange, String expected) {
    return expected.equals(exchange.getRequestHeaders().getFirst("Authorization"));
  }

  private static String body(HttpExchange exchange) throws IOException {
    return new String(exchange.getRequestBody().readAllBytes(), UTF_8);
  }

  private static void reply(HttpExchange exchange, int status, String json) throws IOException {
    try (exchange) {
      byte[] bytes = json.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(status, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }
}
