package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetTls;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import dev.squirrelmq.testbed.CertificateAuthority;
import dev.squirrelmq.testbed.CertificateAuthority.Issued;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class HttpsTest extends PushFixture {
  private static final CertificateAuthority AUTHORITY = new CertificateAuthority();
  private static final CertificateAuthority STRANGER = new CertificateAuthority();
  private static final SSLContext SERVER = AUTHORITY.server("partner.test");
  private static final TargetTls TRUSTING = new TargetTls(AUTHORITY.pem(), null, null);
  private static final Issued ANN = AUTHORITY.issue("ann");
  private static final Issued BOB = AUTHORITY.issueRsa("bob");

  private static HttpPusher onLoopback;
  private final List<String> clients = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void resolveEveryNameToLoopback() {
    HostResolver.Lookup loopback = host -> new InetAddress[] {InetAddress.getLoopbackAddress()};
    onLoopback = new HttpPusher(vertx, null, new HttpPusher.Tuning(100, NEVER, NEVER, loopback));
  }

  @Test
  void aTrustedReceiverGetsPushesOnOneConnection() throws IOException {
    RawReceiver receiver = secureReceiver(false);
    Target target = open(receiver, "partner.test", TRUSTING);

    assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);
    assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);
    assertThat(receiver.accepted).hasValue(1);
  }

  @Test
  void anUnknownIssuerIsRefusedThoughAnotherTargetTrustsIt() throws IOException {
    RawReceiver receiver = secureReceiver(false);
    assertThat(push(open(receiver, "partner.test", TRUSTING), MESSAGE)).isEqualTo(DELIVERED);

    assertThat(error(open(receiver, "partner.test", null))).startsWith("TLS handshake failed");
    assertThat(error(open(receiver, "partner.test", new TargetTls(STRANGER.pem(), null, null))))
        .startsWith("TLS handshake failed");
  }

  @Test
  void anyOfSeveralAuthoritiesIsTrustedHoweverTheFileWasSaved() throws IOException {
    String bundle = "# ours\n" + STRANGER.pem() + "\nsubject=CN = theirs\n" + AUTHORITY.pem();
    TargetTls tls = new TargetTls(bundle.replace("\n", "\r\n").strip(), null, null);

    assertThat(push(open(secureReceiver(false), "partner.test", tls), MESSAGE))
        .isEqualTo(DELIVERED);
  }

  @Test
  void aCertificateForAnotherHostIsRefused() throws IOException {
    RawReceiver receiver = secureReceiver(false);

    assertThat(error(open(receiver, "127.0.0.1", TRUSTING))).contains("No subject alternative");
    assertThat(error(open(receiver, "other.test", TRUSTING))).contains("matching other.test");
  }

  @Test
  void eachTargetShowsItsOwnCertificateAndNoOther() throws IOException {
    RawReceiver receiver = secureReceiver(true);

    for (Issued client : List.of(ANN, BOB, ANN)) {
      assertThat(push(open(receiver, "partner.test", as(client)), MESSAGE)).isEqualTo(DELIVERED);
    }

    assertThat(clients).containsExactly("CN=ann", "CN=bob", "CN=ann");
    // Whether the server's alert or its closing comes first is up to the network.
    assertThat(error(open(receiver, "partner.test", TRUSTING))).containsAnyOf("TLS", "closed");
    assertThat(clients).hasSize(3);
  }

  @Test
  void whatWouldFailEveryHandshakeIsRefusedWhenItIsGiven() {
    Issued other = AUTHORITY.issue("other");
    String cutKey = ANN.key().replaceFirst("\n.*\n", "\n");

    assertRefused(new TargetTls("/etc/ssl/ca.pem", null, null), "target.tls.ca must be the text");
    assertRefused(new TargetTls(null, "x", ANN.key()), "target.tls.cert must be the text");
    assertRefused(new TargetTls(null, ANN.cert(), cutKey), "target.tls.key must be the PEM");
    assertRefused(new TargetTls(null, ANN.cert(), BOB.key()), "target.tls.key");
    assertRefused(new TargetTls(null, ANN.cert(), other.key()), "is not the key of the first");
    assertRefused(
        new TargetTls(null, AUTHORITY.issueRsa("eve").cert(), BOB.key()), "is not the key of");
    assertThatThrownBy(() -> new TargetTls(null, ANN.cert() + ANN.key(), ANN.key()))
        .hasMessageContaining("target.tls.cert holds a private key");
    assertThatThrownBy(() -> pusher.validate(http("http://a.test", NEVER).withTls(TRUSTING), true))
        .hasMessageContaining("target.tls needs a URL that starts with https://");
  }

  @Test
  void aReceiverWithoutTlsIsNamedAsSuch() throws IOException {
    ServerSocket plain = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    Target target = open(http("https://127.0.0.1:" + plain.getLocalPort(), NEVER));

    var attempt = send(target, MESSAGE);
    closing(plain.accept()).getOutputStream().write(OK.getBytes(UTF_8));

    assertThat(((Outcome.Failed) outcome(attempt)).error()).endsWith("does not speak TLS");
  }

  private static TargetTls as(Issued client) {
    return new TargetTls(AUTHORITY.pem(), client.cert(), client.key());
  }

  private static void assertRefused(TargetTls tls, String reason) {
    assertThatThrownBy(() -> pusher.check("app", http("https://a.test", NEVER).withTls(tls)))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageContaining(reason);
  }

  private RawReceiver secureReceiver(boolean needsClientCertificate) throws IOException {
    var socket =
        (SSLServerSocket)
            SERVER
                .getServerSocketFactory()
                .createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    socket.setNeedClientAuth(needsClientCertificate);
    RawReceiver.Script script =
        request -> {
          request.readBody();
          if (needsClientCertificate) {
            clients.add(((SSLSocket) request.socket()).getSession().getPeerPrincipal().getName());
          }
          request.write(OK);
        };
    return closing(new RawReceiver(socket, script));
  }

  private Target open(RawReceiver receiver, String host, TargetTls tls) {
    var target = http("https://" + host + ":" + receiver.port(), NEVER).withTls(tls);
    onLoopback.validate(target, true);
    onLoopback.check("app", target);
    return closing(onLoopback.open(endpoint(target, true)));
  }

  private static String error(Target target) {
    return ((Outcome.Failed) push(target, MESSAGE)).error();
  }
}
