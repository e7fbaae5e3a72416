package dev.squirrelmq.engine.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InboundHeadersTest {
  @Test
  void onlyTheLongestValuesAreShortenedAndNoCharacterIsSplit() {
    Map<String, String> kept =
        InboundHeaders.fit(Map.of("a", "界".repeat(30_000), "b", "x".repeat(50_000), "c", "short"));

    assertThat(kept).containsEntry("c", "short");
    assertThat(kept.get("a")).matches("界{5000,}…");
    assertThat(String.join("", kept.values()).getBytes(UTF_8)).hasSizeBetween(32_000, 32 * 1024);
  }

  @Test
  void aNameThatIsEmptyTooLongOrRepeatedIsLeftOut() {
    Map<String, String> given =
        new LinkedHashMap<>(Map.of("Order Id", "first", "", "1", "n".repeat(256), "2"));
    given.put("order id", "second");

    assertThat(InboundHeaders.fit(given)).isEqualTo(Map.of("Order Id", "first"));
  }
}
