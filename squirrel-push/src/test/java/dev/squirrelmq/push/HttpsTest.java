package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest extends PushFixture {
  private static final String PASSWORD = "password";

  private static SSLContext localhost;
  private static HttpPusher trusting;
  private RawReceiver receiver;

  @BeforeAll
  static void makeCertificate(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("localhost.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command = new ArrayList<>(List.of(keytool, "-keystore", file.toString()));
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-storepass", PASSWORD));
    command.addAll(List.of("-dname", "CN=localhost", "-ext", "san=dns:localhost"));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();

    KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    KeyManagerFactory factory = KeyManagerFactory.getInstance("PKIX");
    factory.init(keys, PASSWORD.toCharArray());
    localhost = SSLContext.getInstance("TLS");
    localhost.init(factory.getKeyManagers(), null, null);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keys);
    HostResolver.Lookup loopback = host -> new InetAddress[] {InetAddress.getLoopbackAddress()};
    trusting =
        new HttpPusher(
            vertx, new HttpPusher.Tuning(100, NEVER, NEVER, loopback, TrustOptions.wrap(trust)));
  }

  @BeforeEach
  void startReceiver() throws IOException {
    RawReceiver.Script script =
        request -> {
          request.readBody();
          request.write(OK);
        };
    receiver = closing(new RawReceiver(localhost.getServerSocketFactory(), script));
  }

  @Test
  void aTrustedReceiverGetsPushesOnOneConnection() {
    Target target = open(trusting, "localhost");

    assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);
    assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);
    assertThat(receiver.accepted).hasValue(1);
  }

  @Test
  void anUnknownIssuerIsRefused() {
    assertThat(error(open(pusher, "localhost"))).startsWith("TLS handshake failed");
  }

  @Test
  void aCertificateForAnotherHostIsRefused() {
    assertThat(error(open(trusting, "127.0.0.1"))).contains("No subject alternative names");
    assertThat(error(open(trusting, "other.test"))).contains("matching other.test");
  }

  @Test
  void aReceiverWithoutTlsIsNamedAsSuch() throws IOException {
    ServerSocket plain = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    Target target = open(http("https://127.0.0.1:" + plain.getLocalPort(), NEVER));

    var attempt = send(target, MESSAGE);
    closing(plain.accept()).getOutputStream().write(OK.getBytes(UTF_8));

    assertThat(((Outcome.Failed) outcome(attempt)).error()).endsWith("does not speak TLS");
  }

  private Target open(HttpPusher from, String host) {
    return closing(
        from.open(endpoint(http("https://" + host + ":" + receiver.port(), NEVER), true)));
  }

  private static String error(Target target) {
    return ((Outcome.Failed) push(target, MESSAGE)).error();
  }
}
