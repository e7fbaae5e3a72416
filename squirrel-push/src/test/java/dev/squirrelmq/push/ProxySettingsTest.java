package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SquirrelException;
import java.net.InetAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only text is read here; nothing is connected to. */
class ProxySettingsTest {
  @ParameterizedTest
  @CsvSource({
    "http://proxy:3128,,",
    "HTTP://ann:a+b%40c%25@proxy_1:3128/, ann, a+b@c%",
    "http://ann:p@ss:w/rd#@[::1]:3128, ann, p@ss:w/rd#",
    "http://CORP\\ann@proxy:3128, CORP\\ann, ''"
  })
  void credentialsMayBeEncodedOrNot(String url, String username, String password) {
    var options =
        PushProxy.parse("proxy", url, NoProxyList.EMPTY).tunnelAt(InetAddress.getLoopbackAddress());

    assertThat(options.getPort()).isEqualTo(3128);
    assertThat(options.getUsername()).isEqualTo(username);
    assertThat(options.getPassword()).isEqualTo(password);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ann:hunter2@proxy:3128",
        "https://ann:hunter2@proxy:3128",
        "socks5://ann:hunter2@proxy:1080",
        "http://ann:hunter2@proxy",
        "http://ann:hunter2@proxy:99999",
        "http://ann:hunter2%@proxy:3128",
        "http://ann:hunter2:proxy:3128",
        "http://ann:hunter2@proxy:3128/proxy.pac"
      })
  void aWrongUrlIsRefusedWithoutItsPassword(String url) {
    assertThatThrownBy(() -> PushProxy.parse("the setting", url, NoProxyList.EMPTY))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageContaining("the setting")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "Example.COM, example.com, true",
    "example.com, a.b.example.com., true",
    "example.com, badexample.com, false",
    ".example.com, a.example.com, true",
    "*.example.com, a.example.com, true",
    "'a , b,,c', c, true",
    "10.0.0.0/8, 10.255.0.1, true",
    "10.0.0.0/8, 11.0.0.1, false",
    "10.0.0.1, 10.0.0.2, false",
    "::1, [::1], true",
    "[::1], [::1], true",
    "fd00::/8, [fd12::1], true",
    "*, 11.0.0.1, true"
  })
  void noProxyTakesNamesSuffixesAndRanges(String list, String host, boolean direct) {
    NoProxyList exceptions = NoProxyList.parse("no-proxy", list);
    PushUrl url = PushUrl.parse("url", "http://" + host);

    assertThat(
            exceptions.contains(url.host())
                || (url.literal() != null && exceptions.contains(url.literal())))
        .isEqualTo(direct);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.*",
        "10.1",
        "10.",
        "10.0.0.0/33",
        "a/8",
        "a:8080",
        "http://a",
        "a|b",
        "a;b",
        "a，b"
      })
  void anEntryThatWouldNeverMatchIsRefused(String entry) {
    assertThatThrownBy(() -> NoProxyList.parse("no-proxy", "fine," + entry))
        .hasMessageContaining("no-proxy entry \"" + entry + "\"");
  }
}
