package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest extends PushFixture {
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
    X509Certificate certificate = (X509Certificate) keys.getCertificate("mykey");
    trusting = new HttpPusher(vertx, tls -> tls.trustManager(certificate));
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
  }

  private Target open(HttpPusher from, String host) {
    return closing(
        from.open(endpoint(http("https://" + host + ":" + receiver.port(), NEVER), true)));
  }

  private static String error(Target target) {
    return ((Outcome.Failed) push(target, MESSAGE)).error();
  }
}
