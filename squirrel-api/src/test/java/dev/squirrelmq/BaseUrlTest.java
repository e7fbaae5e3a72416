package dev.squirrelmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading a URL looks nothing up. */
class BaseUrlTest {
  @ParameterizedTest
  @CsvSource({
    "http://localhost:7420/, http://localhost:7420, false",
    "HTTPS://example.com/my_prefix//, https://example.com/my_prefix, false",
    "http://[::1]:81, http://[::1]:81, false",
    "http://shop_squirrel_1:7420, http://shop_squirrel_1:7420, true",
    "http://ann:hunter2@my_rabbit/a%20b, http://my_rabbit/a%20b, true",
  })
  void aUrlIsReadAndShownWithoutItsPassword(String text, String shown, boolean needsLookup) {
    BaseUrl url = BaseUrl.parse("url", text);

    assertThat(url).hasToString(shown);
    assertThat(url.needsLookup()).isEqualTo(needsLookup);
  }

  @ParameterizedTest
  @CsvSource({
    "my_node:7420, http://HOST:PORT",
    "ftp://ann:hunter2@host, http://HOST:PORT",
    "http://ann:hunter2@a b, http://HOST:PORT",
    "http://a..b, http://HOST:PORT",
    "http://my_node:x, http://HOST:PORT",
    "http://my_node?token=hunter2, http://HOST:PORT",
    "http://my_node:65536, port",
    "https://ann:hunter2@my_node, underscore",
  })
  void aUrlThatCannotWorkIsRefusedWithItsCause(String text, String cause) {
    assertThatThrownBy(() -> BaseUrl.parse("url", text))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageStartingWith("url")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }
}
