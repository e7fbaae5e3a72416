package dev.squirrelmq.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only parses: nothing here is connected to. */
class BrokerUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          amqp://mq | mq:5672 | guest | guest | /
          amqp://me:secret@mq:1234/ | mq:1234 | me | secret | /
          AMQPS://me:a%2Fb+c@d@mq-1/%2F | mq-1:5671 | me | a/b+c@d | /
          amqp://me:x,y@a:1,b,[::1]:3/shop?heartbeat=5 | a:1,b:5672,[::1]:3 | me | x,y | shop
          amqp://me:x@a/shop, amqp://me:x@b:2/shop | a:5672,b:2 | me | x | shop
          """)
  void readsHostsCredentialsAndVirtualHost(
      String text, String hosts, String user, String password, String virtualHost) {
    BrokerUrl url = BrokerUrl.parse(text);

    assertThat(url).hasToString(hosts);
    assertThat(List.of(url.user(), url.password(), url.virtualHost()))
        .containsExactly(user, password, virtualHost);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "mq:5672",
        "http://me:hunter2@mq",
        "amqp://me:hunter2@",
        "amqp://me:hunter2/x@mq",
        "amqp://me:hunter2%@mq",
        "amqp://me:hunter2@mq:70000",
        "amqp://me:hunter2@mq,",
        "amqp://me:hunter2@mq/a/b",
        "amqp://me:hunter2@mq?heartbeat=often",
        "amqp://me:hunter2@a/one,amqp://me:hunter2@b/other"
      })
  void aBadUrlIsRefusedByItsSettingAndKeepsItsPassword(String text) {
    assertThatThrownBy(() -> new BrokerClient(BrokerUrl.parse(text), 1).close())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("squirrel.rabbitmq.url")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mq:15672", "amqp://me:hunter2@mq", "http://me:hunter2 @mq"})
  void aBadManagementUrlIsRefusedLikewise(String text) {
    assertThatThrownBy(
            () -> new ManagementApi(text, BrokerUrl.parse("amqp://mq"), BrokerNames.of("x")))
        .hasMessageStartingWith("squirrel.rabbitmq.management-url")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void anotherUsersUriIsEncoded() {
    assertThat(BrokerUrl.parse("amqps://me:x@a,b").uriFor("you", "p w", "/"))
        .isEqualTo("amqps://you:p%20w@a:5671/%2F");
  }

  @Test
  void aHostWithAnUnderscoreIsTakenUnlessTlsWouldFailOnIt() {
    assertThat(BrokerUrl.parse("amqp://my_rabbit")).hasToString("my_rabbit:5672");
    assertThatThrownBy(() -> BrokerUrl.parse("amqps://my_rabbit"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("squirrel.rabbitmq.url", "my_rabbit", "underscore");
  }
}
