package dev.squirrelmq.engine.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Body;
import dev.squirrelmq.engine.spi.store.MessageText;
import java.nio.charset.Charset;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextMatcherTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          order 4711 | {"note": "ORDER 4711"}
          aab | aaaab
          张三 | {"name": "\\u5F20\\u4e09"}
          张三 | {"json": "{\\"name\\": \\"\\\\u5f20\\\\u4e09\\"}"}
          МОСКВА | \\u043c\\u043e\\u0441\\u043a\\u0432\\u0430
          ΟΔΟΣ | οδος
          straße | STRASSE
          STRASSE | Stra\\u00dfe
          istanbul | İSTANBUL
          😀 | \\ud83d\\ude00
          𐐀 | 𐐨
          a/b | "a\\/b"
          say "hi" | "say \\"hi\\""
          C:\\new | "C:\\\\new"
          C:\\new | C:\\new
          4711 | \\u12 \\x \\u0034711\\
          """)
  void findsTextInAnyCaseAndEscaping(String text, String body) {
    assertThat(matches(text, Body.json(body))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"a.c, abc", "a%c, abc", "a_c, abc", "e, é", "abcd, abc", "张三, 张四", "😀, 😁"})
  void takesTheTextLiterally(String text, String body) {
    assertThat(matches(text, Body.text(body))).isFalse();
  }

  @Test
  void aBodyIsReadInTheCharsetThatItsTypeNames() {
    assertThat(
            matches(
                "张三",
                Body.of("找张三".getBytes(Charset.forName("GBK")), "text/plain; Charset=\"GBK\"")))
        .isTrue();
    assertThat(matches("张三", Body.of("找张三".getBytes(UTF_8), "text/plain; charset=unheard-of")))
        .isTrue();
  }

  private static boolean matches(String text, Body body) {
    return new TextMatcher(text).matches(new MessageText(body, Map.of(), null, null, null));
  }
}
