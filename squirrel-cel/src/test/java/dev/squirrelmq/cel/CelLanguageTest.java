package dev.squirrelmq.cel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.squirrelmq.Body;
import dev.squirrelmq.Message;
import dev.squirrelmq.engine.spi.expression.ExpressionException;
import dev.squirrelmq.engine.spi.expression.ExpressionLanguage;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CelLanguageTest {
  private static final ExpressionLanguage CEL = new CelLanguage(1024 * 1024);

  static final List<String> COSTLY =
      List.of(
          "data.list.map(x, data.list.map(y, data.list.map(z, 1)))",
          "data.list.exists(x, data.list.exists(y, data.list.exists(z, z / 0 == 1))) || true",
          "data.list.exists(x, data.list.exists(y, " + "x.a || ".repeat(300) + "false))",
          "['aaaaaaaa']" + ".map(x, x + x)".repeat(28),
          "[1]" + ".map(x, [x, x])".repeat(28),
          "[1]" + ".map(x, {'a': x, 'b': x})".repeat(28),
          "optional.of(1)" + ".optMap(x, [x, x])".repeat(28),
          "data.text.replace('a', data.text).size()",
          "data.text.replace('', data.text).size()",
          "data.text.contains(data.text.substring(50000) + 'b')",
          "data.text.lastIndexOf(data.text.substring(50000) + 'b')",
          "data.list.map(x, 'a').join(data.text).size()",
          "data.text.matches('(a?){200}b')");

  @Test
  void theVariablesDescribeTheMessage() {
    assertThat(json("[topic, id, tenant, orderKey, headers, publishedAt, data]", "{\"a\": null}"))
        .isEqualTo(
            """
            ["order.add","7","acme","",{"x-source":"Shop"},"2026-01-02T03:04:05Z",{"a":null}]""");
  }

  @ParameterizedTest
  @CsvSource({
    "data > 100, 150, true",
    "data > 100, 100.5, true",
    "data > 100, 100, false",
    "data > 99.5, 100, true",
    "data == 100, 1e2, true",
    "data > 100, 18446744073709551615, true",
    "data == 9007199254740993, 9007199254740993, true",
    "data == 9007199254740993, 9007199254740992, false",
    "data == 18446744073709551615u, 18446744073709551614, false",
    "size(topic) > 1.5, 0, true"
  })
  void numbersCompareByTheirValue(String condition, String body, boolean expected) {
    assertThat(CEL.condition(condition).evaluate(variables(body))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9007199254740993",
        "-9223372036854775808",
        "18446744073709551615",
        "123456789012345678901234567890",
        "100.10",
        "0.12345678901234567890123",
        "1e400"
      })
  void aCopiedNumberKeepsItsDigits(String number) {
    assertThat(
            json(
                "[data.n, data['n'], [data].map(x, x.n)[0], data.?n.orValue(0), true ? data.n : 0, data]",
                "{\"n\": " + number + "}"))
        .isEqualTo("[N,N,N,N,N,{\"n\":N}]".replace("N", number));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          {"b": 1, "a": [true, null]} => {"b":1,"a":[true,null]}
          data.name.upperAscii() + "😀" => "LI 李😀"
          {?"phone": data.?phone, "n": data.?n} => {"n":null}
          "%s owes %.2f".format([data.name, 1.5]) => "li 李 owes 1.50"
          data.name.split(" ") => ["li","李"]
          data.name.matches("(?i)^LI [一-龥]{1,3}$") => true
          [duration("90s"), b"a", 3.0 / 2.0] => ["90s","YQ==",1.5]
          """)
  void aResultIsWrittenAsJson(String source, String expected) {
    assertThat(json(source, "{\"name\": \"li 李\"}")).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "hello", "{\"a\": 1} {}", "{\"a\": "})
  void aBodyThatIsNotJsonFailsOnlyAnExpressionThatReadsIt(String body) {
    assertThat(CEL.text("topic").evaluate(variables(body))).isEqualTo("order.add");
    assertThatThrownBy(() -> json("has(data.a)", body)).hasMessage("the body is not JSON");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          data.amount > => line 1, column 14: Syntax error
          1 < dat.amount => line 1, column 5: undeclared reference to 'dat'
          [1].all(x, y) => line 1, column 12: undeclared reference to 'y'
          topic > 1 => line 1, column 7: found no matching overload
          topic => line 1, column 1: the result must be true or false, but its type is string
          """)
  void aMistakeIsReportedWithItsPosition(String source, String error) {
    assertThatThrownBy(() -> CEL.condition(source))
        .isInstanceOf(ExpressionException.class)
        .hasMessageStartingWith(error);
  }

  @Test
  void aWholeNumberServesAsTextButARoundedOneDoesNot() {
    for (String id : new String[] {"-7", "9007199254740993", "18446744073709551615"}) {
      assertThat(CEL.text("data").evaluate(variables(id))).isEqualTo(id);
    }
    assertThatThrownBy(() -> CEL.text("data").evaluate(variables("18446744073709551616")))
        .hasMessage("the result must be a string");
  }

  @Test
  void mixedTypesAreReportedWithTheWayOut() {
    assertThatThrownBy(() -> json("data / 100.0", "150"))
        .hasMessage(
            "'/' does not take values of these types; convert them with double(), int() or string()");
    assertThatThrownBy(() -> json("data > 100", "\"150\"")).hasMessageStartingWith("'>' does not");
  }

  @Test
  void aResultOfTheWrongKindIsAnError() {
    assertThatThrownBy(() -> CEL.condition("data").evaluate(variables("1")))
        .hasMessage("the result must be true or false");
    assertThatThrownBy(() -> json("1.0 / 0.0", "1")).hasMessageContaining("not finite");
    assertThatThrownBy(() -> json("type(1)", "1")).hasMessageContaining("no form");
    assertThatThrownBy(() -> new CelLanguage(10).json("[topic]").evaluate(variables("1")))
        .hasMessage("the result is larger than 10 bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"int(data.phone)", "data[data.phone]", "timestamp(data.phone)"})
  void theSummaryOfAFailureQuotesNothing(String source) {
    ExpressionException failure =
        catchThrowableOfType(
            ExpressionException.class, () -> json(source, "{\"phone\": \"138-0000\"}"));

    assertThat(failure.getMessage()).contains("138-0000");
    assertThat(failure.summary()).doesNotContain("138", "phone");
  }

  @ParameterizedTest
  @FieldSource("COSTLY")
  void aCostlyExpressionIsStopped(String source) {
    String body =
        "{\"list\": %s, \"text\": \"%s\"}"
            .formatted(Collections.nCopies(100, 1), "a".repeat(100_000));

    assertThatThrownBy(() -> json(source, body)).hasMessage("it costs more than an expression may");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "((a{1000}){1000}){1000}",
        "a{1000}\\Q\\E{1000}",
        "(?i)\u1c80",
        "(?i)\\x{1c88}",
        "(?si:[a-\\x{ffff}])"
      })
  void aRegularExpressionThatWouldNeverCompileIsRefused(String regex) {
    assertThatThrownBy(() -> json("topic.matches(r'" + regex + "')", "1"))
        .hasMessageStartingWith("a regular expression");
  }

  @Test
  void aLargeBodyMayCostMore() {
    String item = "{\"sku\": \"A-1234567\", \"price\": 12.50, \"note\": \"leave at the door\"}";

    assertThat(
            json(
                "data.map(item, {'sku': item.sku, 'price': item.price})",
                Collections.nCopies(15_000, item).toString()))
        .hasSize(15_000 * "{\"sku\":\"A-1234567\",\"price\":12.50},".length() + 1);
  }

  private static String json(String source, String body) {
    return CEL.json(source).evaluate(variables(body)).asText();
  }

  private static ExpressionLanguage.Variables variables(String body) {
    return CEL.variables(
        new Message(
            "7",
            "order.add",
            Body.json(body),
            Instant.parse("2026-01-02T03:04:05Z"),
            "shop",
            "acme",
            null,
            Map.of("X-Source", "Shop"),
            null));
  }
}
