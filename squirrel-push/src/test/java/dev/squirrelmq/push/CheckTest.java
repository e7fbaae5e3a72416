package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.TargetSettings;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checking does no I/O: nothing here is ever looked up or connected to. */
class CheckTest extends PushFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1",
        "127.1",
        "127.0.0.1.",
        "2130706433",
        "0x7F000001",
        "0177.0.0.1",
        "0x7f.1",
        "１２７。０。０。１",
        "0",
        "0.0.0.0",
        "10.1.2.3",
        "172.31.0.1",
        "192.168.0.1",
        "100.64.0.1",
        "198.18.0.1",
        "203.0.113.1",
        "224.0.0.1",
        "255.255.255.255",
        "[::1]",
        "[::]",
        "[fd00::1]",
        "[ff02::1]",
        "[fec0::1]",
        "[2001:db8::1]",
        "[::ffff:127.0.0.1]",
        "[::ffff:a00:1]",
        "[::10.0.0.1]",
        "[64:ff9b::10.0.0.1]",
        "[2002:7f00:1::]"
      })
  void aNonPublicAddressNeedsPrivateTargets(String host) {
    assertForbidden(host, false, "privateTargets");
    assertThatCode(() -> check("http://" + host + ":8080/", true)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "169.254.1.1",
        "2851995905",
        "0xa9.0376.257",
        "[fe80::1]",
        "[FE80::1%25eth0]",
        "[::ffff:169.254.1.1]",
        "[::169.254.1.1]",
        "[64:ff9b::a9fe:101]",
        "[2002:a9fe:101::]"
      })
  void aLinkLocalAddressIsNeverAllowed(String host) {
    assertForbidden(host, true, "link-local");
  }

  @ParameterizedTest
  @ValueSource(strings = {"168.63.129.16", "0xa83f8110", "100.100.25800", "[FD00:EC2:0::0254]"})
  void aCloudsMetadataAddressIsNeverAllowedInAnySpelling(String host) {
    assertForbidden(host, true, "cloud metadata");
  }

  @ParameterizedTest
  @CsvSource({
    "HTTPS://Example.COM, example.com",
    "http://credit_service:8080/hook, credit_service:8080",
    "https://bücher.example:443/, xn--bcher-kva.example",
    "http://172.32.0.1/, 172.32.0.1",
    "http://100.128.0.1/, 100.128.0.1",
    "http://[2600::1]:81/, [2600::1]:81",
    "http://[2600:0:0:1:0:0:0:1]/, [2600:0:0:1::1]",
    "http://[2600:0:0:1:10:0:0:1]/, [2600::1:10:0:0:1]",
    "http://[2600:0:1:1:1:1:0:0]/, [2600:0:1:1:1:1::]",
    "http://[64:ff9b::11.0.0.1]/, [64:ff9b::b00:1]",
  })
  void namesAndPublicAddressesPass(String url, String authority) {
    check(url, false);

    assertThat(PushUrl.parse("target.url", url).authority()).isEqualTo(authority);
  }

  @ParameterizedTest
  @CsvSource({
    "example.com/hook, http or https",
    "ftp://example.com/, http or https",
    "lb://credit/hook, merged mode",
    "http:///hook, must name a host",
    "http:hook, must name a host",
    "http://example.com:x/, must name a host",
    "http://example.com:0/, port",
    "http://example.com:65536/, port",
    "http://example.com/a b?token=hunter2, not a URL",
    "http://user:hunter2@example.com/, Authorization",
    "https://credit_service/?token=hunter2, underscore",
    "http://a..b/, host name",
    "http://%31%32%37.0.0.1/, host name",
    "http://1.2.3.256/, IP address",
    "http://1.2.3.4.5/, IP address",
    "http://09.0.0.1/, IP address",
  })
  void aUrlThatCannotWorkIsRefusedWithoutShowingItsSecrets(String url, String reason) {
    assertThatThrownBy(() -> check(url, true))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageContainingAll("target.url", reason)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Host", "content-length", "Transfer-Encoding", "Webhook-Id", "Squirrel-Tenant"})
  void aHeaderThatSquirrelSetsIsRefused(String name) {
    assertThatThrownBy(() -> checkHeader(name, "x"))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageContainingAll(name, "reserved");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2\r\nHost: other", "hunter2\n", "hunter2é"})
  void aHeaderValueThatCannotBeSentIsRefusedUnseen(String value) {
    assertThatThrownBy(() -> checkHeader("X-Token", value))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageContaining("X-Token")
        .hasMessageNotContaining("hunter2");
  }

  private static void assertForbidden(String host, boolean privateAddresses, String reason) {
    assertThatThrownBy(() -> check("http://" + host + ":8080/", privateAddresses))
        .isInstanceOf(SquirrelException.Forbidden.class)
        .hasMessageContaining(reason);
  }

  private static void check(String url, boolean privateAddresses) {
    pusher.validate(TargetSettings.http(url), privateAddresses);
  }

  private static void checkHeader(String name, String value) {
    pusher.validate(
        TargetSettings.http("https://example.com").withHeaders(Map.of(name, value)), false);
  }
}
