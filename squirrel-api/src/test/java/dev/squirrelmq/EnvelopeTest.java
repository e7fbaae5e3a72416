package dev.squirrelmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeTest {
  private static Envelope.Builder to(String topic) {
    return Envelope.builder(topic, Body.text(""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "order.add", "订单.新增", "a-b_c:d", "😀"})
  void aTopicIsWordsInAnyScript(String topic) {
    assertThat(to(topic).build().topic()).isEqualTo(topic);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ".",
        "a.",
        ".a",
        "a..b",
        "a b",
        "a\u00a0b",
        "a\u3000b",
        "a\tb",
        "a/b",
        "a.*",
        "#",
        "a\ud800"
      })
  void otherTopicsAreRefused(String topic) {
    assertThatThrownBy(() -> to(topic).build())
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageStartingWith("topic ");
  }

  @Test
  void lengthsCountBytesNotCharacters() {
    assertThat(to("中".repeat(85)).build().topic()).hasSize(85);
    assertThatThrownBy(() -> to("中".repeat(85) + "a").build()).hasMessageContaining("256 bytes");
    assertThatThrownBy(() -> to("a").tenant("é".repeat(128)).build())
        .hasMessageContaining("256 bytes");
  }

  @Test
  void headerNamesThatDifferOnlyInCaseAreRefused() {
    assertThatThrownBy(() -> to("a").header("Region", "x").header("region", "y").build())
        .hasMessageContaining("given twice");
  }

  @Test
  void aRefusalShowsControlCharactersAsText() {
    assertThatThrownBy(() -> to("a").orderKey("x\ny").build()).hasMessageContaining("x\\u000ay");
  }

  @Test
  void aMalformedTraceContextIsDroppedAndTheMessageKept() {
    String valid = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    assertThat(to("a").traceparent(valid).build().traceparent()).isEqualTo(valid);
    assertThat(to("a").traceparent("nonsense").build().traceparent()).isNull();
  }
}
