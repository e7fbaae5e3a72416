package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.TargetTls;
import dev.squirrelmq.engine.spi.connector.Endpoint;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.testbed.CertificateAuthority;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.TinyProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

/**
 * Pushes through a real proxy, to receivers on loopback. The node knows the names that end in
 * ".test", and only the proxy knows "localhost".
 */
class ProxyTest extends PushFixture {
  private enum SetBy {
    ADMIN,
    CLIENT,
    CLIENT_WITH_PRIVATE_TARGETS
  }

  private static final CertificateAuthority AUTHORITY = new CertificateAuthority();
  private static final TargetTls TRUSTING = new TargetTls(AUTHORITY.pem(), null, null);

  private final TinyProxy proxy = closing(TinyProxy.start());
  private final Receiver receiver = closing(Receiver.start());
  private HttpPusher proxied = through(proxy.url(), "");

  @Test
  void plainHttpIsForwardedAndTheReceiverNeverSeesThePassword() {
    String byName = "http://localhost:" + receiver.port() + "/hook?a=%20";

    assertThat(push(SetBy.ADMIN, http(byName, NEVER))).isEqualTo(DELIVERED);
    assertThat(push(SetBy.CLIENT_WITH_PRIVATE_TARGETS, http(receiver.url(), NEVER)))
        .isEqualTo(DELIVERED);

    assertThat(proxy.requests()).containsExactly("POST " + byName, "POST " + receiver.url());
    assertThat(receiver.requests()).map(Request::path).containsExactly("/hook?a=%20", "/hook");
    assertThat(receiver.requests()).map(it -> it.header("Proxy-Authorization")).containsOnly("");
  }

  @Test
  void httpsGoesThroughATunnelThatIsKeptOpen() throws IOException {
    RawReceiver secure = secureReceiver(AUTHORITY.server("localhost"));
    var target = http("https://localhost:" + secure.port(), NEVER).withTls(TRUSTING);

    assertThat(push(SetBy.ADMIN, target)).isEqualTo(DELIVERED);
    assertThat(push(SetBy.ADMIN, target)).isEqualTo(DELIVERED);

    assertThat(proxy.requests()).containsExactly("CONNECT localhost:" + secure.port());
  }

  @Test
  void forAClientKeyTheProxyIsGivenTheCheckedAddressAndNeverTheName() throws IOException {
    RawReceiver secure = secureReceiver(AUTHORITY.server("partner.test"));
    SetBy client = SetBy.CLIENT_WITH_PRIVATE_TARGETS;

    assertThat(push(client, http("http://partner.test:" + receiver.port(), NEVER)))
        .isEqualTo(DELIVERED);
    assertThat(push(client, http("https://partner.test:" + secure.port(), NEVER).withTls(TRUSTING)))
        .isEqualTo(DELIVERED);

    assertThat(proxy.requests())
        .containsExactly(
            "CONNECT 127.0.0.1:" + receiver.port(), "CONNECT 127.0.0.1:" + secure.port());
    Request got = receiver.requests().get(0);
    assertThat(got.header("Host")).isEqualTo("partner.test:" + receiver.port());
    assertThat(got.header("Proxy-Authorization")).isEmpty();
  }

  @Test
  void aClientKeyReachesNothingThroughTheProxyThatItCannotReachDirectly() {
    String port = ":" + receiver.port();

    assertThat(error(SetBy.CLIENT, receiver.url())).contains("is a private");
    assertThat(error(SetBy.CLIENT, "http://inside.test" + port)).contains("resolves to a private");
    assertThat(error(SetBy.CLIENT, "https://inside.test" + port)).contains("resolves to a private");
    assertThat(error(SetBy.CLIENT, "http://localhost" + port)).startsWith("unknown host");
    assertThat(error(SetBy.CLIENT_WITH_PRIVATE_TARGETS, "http://localhost" + port))
        .startsWith("unknown host");

    assertThat(proxy.requests()).isEmpty();
    assertThat(receiver.requests()).isEmpty();
  }

  @Test
  void whatNoProxyListsGoesDirectAndIsStillGuarded() {
    String url = "http://a.inside.test:" + receiver.port();

    for (String list : List.of("x.test, .inside.test", "127.0.0.0/8", "*")) {
      proxied = through(proxy.url(), list);
      assertThat(push(SetBy.ADMIN, http(url, NEVER))).isEqualTo(DELIVERED);
      assertThat(error(SetBy.CLIENT, url)).contains("resolves to a private");
    }

    assertThat(proxy.requests()).isEmpty();
  }

  @Test
  void troubleWithTheProxyIsNamedAndCountsAsDown() {
    String secure = "https://127.0.0.1:" + receiver.port();
    proxied = through("http://proxy.test:" + proxy.port(), "");
    assertThat(push(SetBy.ADMIN, http(receiver.url(), NEVER))).isEqualTo(down("HTTP 407"));
    assertThat(push(SetBy.ADMIN, http(secure, NEVER))).isEqualTo(down("CONNECT got HTTP 407"));

    Receiver stopped = closing(Receiver.start());
    stopped.down();
    proxied = through("http://127.0.0.1:" + stopped.port(), "");
    assertThat(push(SetBy.ADMIN, http(receiver.url(), NEVER)))
        .isEqualTo(down("connection refused"));
    assertThat(push(SetBy.ADMIN, http(secure, NEVER))).isEqualTo(down("connection refused"));

    assertThat(receiver.requests()).isEmpty();
  }

  private static Outcome down(String problem) {
    return new Outcome.Failed(Outcome.Kind.DOWN, "the proxy: " + problem);
  }

  private static HttpPusher through(String url, String noProxy) {
    HostResolver.Lookup lookup =
        host -> {
          if (!host.endsWith(".test")) {
            throw new UnknownHostException();
          }
          return new InetAddress[] {InetAddress.getByAddress(host, new byte[] {127, 0, 0, 1})};
        };
    return new HttpPusher(
        vertx,
        PushProxy.parse("proxy", url, NoProxyList.parse("no-proxy", noProxy)),
        new HttpPusher.Tuning(100, NEVER, NEVER, lookup));
  }

  private RawReceiver secureReceiver(SSLContext server) throws IOException {
    RawReceiver.Script script =
        request -> {
          request.readBody();
          request.write(OK);
        };
    return closing(new RawReceiver(server.getServerSocketFactory(), script));
  }

  private String error(SetBy setter, String url) {
    return ((Outcome.Failed) push(setter, http(url, NEVER))).error();
  }

  private Outcome push(SetBy setter, TargetSettings.Http target) {
    var endpoint =
        new Endpoint(
            "a",
            "s",
            target,
            1,
            setter != SetBy.CLIENT,
            setter != SetBy.ADMIN,
            () -> List.of(SECRET));
    return push(closing(proxied.open(endpoint)), MESSAGE);
  }
}
