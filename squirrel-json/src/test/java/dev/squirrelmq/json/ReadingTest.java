package dev.squirrelmq.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.Inlet;
import dev.squirrelmq.Key;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingTest {
  private static final String PUSH =
      """
      {"topics":["a.#"],"target":{"type":"HTTP","url":"http://x/","headers":{"A":"1","B":"2"}}}""";

  @Test
  void defaultsAreFilledInAndWrittenInTheirShortForm() {
    assertThat(write(read("{\"topics\":[\"a\"],\"target\":{\"type\":\"pull\"}}")))
        .isEqualTo(
            """
            {"topics":["a"],"target":{"type":"pull"},"retry":{"maxAttempts":20,\
            "initialDelay":"5s","multiplier":2,"maxDelay":"20m"},"concurrency":32,\
            "ratePerSecond":null,"filter":null,"transform":null,"ttl":null,"maxBacklog":null,\
            "deadLetterTopic":null,"onDead":"block","expiresAfterIdle":null,"alertAfter":"15m",\
            "owner":null,"description":null}""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"concurency":1}                    | unknown field "concurency"; known: topics,
          {"retry":{"tries":1}}               | unknown field "retry.tries"
          {"target":{"type":"pull","url":""}} | unknown field "target.url"
          {"target":{"type":"smtp"}}          | target.type "smtp" must be one of: http, pull, amqp, kafka
          {"target":{}}                       | target.type is required
          {"concurrency":"4"}                 | concurrency must be a whole number, not the string "4"
          {"concurrency":4.5}                 | concurrency must be a whole number, not 4.5
          {"concurrency":4294967297}          | concurrency "4294967297" is out of range
          {"ratePerSecond":1e999}             | the number "1e999" is too large
          {"ttl":30}                          | ttl must be a duration with a unit
          {"ttl":"30"}                        | ttl "30" must be a duration with a unit
          {"description":7}                   | description must be a string, not 7
          {"topics":"a"}                      | topics must be an array, not the string "a"
          {"topics":["a",null]}               | topics[1] must be a string, not null
          {"filter":{"headers":{"n":1}}}      | filter.headers "n" must be a string, not 1
          {"ttl":"1s","ttl":"2s"}             | the field "ttl" is given twice
          {"concurrency":""}                  | concurrency must be a whole number, not the string ""
          {"concurrency":" "}                 | concurrency must be a whole number, not the string " "
          {"concurrency":true}                | concurrency must be a whole number, not true
          {"concurrency":[1]}                 | concurrency must be a whole number, not an array
          {"maxBacklog":9223372036854775808}  | maxBacklog "9223372036854775808" is out of range
          {"ratePerSecond":"1"}               | ratePerSecond must be a number, not the string "1"
          {"passive":1}                       | passive must be true or false, not 1
          {"passive":"true"}                  | passive must be true or false, not the string "true"
          {"onDead":0}                        | onDead must be a string, not 0
          {"onDead":"drop"}                   | onDead "drop" must be one of: block, skip
          {"description":{}}                  | description must be a string, not an object
          {"description":false}               | description must be a string, not false
          {"topics":""}                       | topics must be an array, not the string ""
          {"topics":{}}                       | topics must be an array, not an object
          {"topics":[1.5]}                    | topics[0] must be a string, not 1.5
          {"retry":""}                        | retry must be an object, not the string ""
          {"retry":[]}                        | retry must be an object, not an array
          {"retry":{"maxDelay":"x"}}          | retry.maxDelay "x" must be a duration with a unit
          {"filter":{"headers":"a"}}          | filter.headers must be an object, not the string "a"
          {"filter":{"headers":[]}}           | filter.headers must be an object, not an array
          {"filter":{"headers":{"n":null}}}   | filter.headers "n" must be a string, not null
          {"target":["pull",{}]}              | target must be an object, not an array
          {"target":"pull"}                   | target must be an object, not the string "pull"
          {"target":{"type":7}}               | target.type must be a string, not 7
          {"target":{"type":null}}            | target.type is required
          {"target":{"url":1,"type":"http"}}  | target.url must be a string, not 1
          {"target":{"uri":"","type":"http"}} | unknown field "target.uri"; known: type, url,
          {} {}                               | more follows its value (line 1, column 4)
          {"ttl":                             | the body is not valid JSON
          {"ttl":NaN}                         | Non-standard token 'NaN' (line 1
          {"topics":[}                        | Unexpected close marker '}': expected ']' (line 1
          {/* why */}                         | the body is not valid JSON
          []                                  | must be an object, not an array
          null                                | must be an object, not null
          {}                                  | topics is required
          """)
  void anErrorNamesFieldValueAndRuleAndNothingOfJava(String json, String expected) {
    assertThatThrownBy(() -> read(json))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageContaining(expected)
        .message()
        .doesNotContain("java", "Feature", "Source", "`");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"idz":[],"state":"dead"}       | unknown field "idz"; known: ids, all, from, to, topic, error, dryRun, response, asOf, atMost, mustFit, state
          {"selection":{},"state":"dead"} | unknown field "selection"
          {"from":1,"state":"dead"}       | from must be an RFC 3339 instant, not 1
          {"all":"yes","state":"dead"}    | all must be true or false, not the string "yes"
          {"all":true}                    | state is required
          """)
  void theFieldsOfASelectionAreNamedAsTheyStandInTheRequest(String json, String expected) {
    assertThatThrownBy(() -> Json.read(bytes(json), Requests.Discard.class))
        .hasMessageStartingWith(expected);
  }

  @Test
  void aByteOrderMarkIsSkippedAndNoTextIsAnEmptyObject() {
    assertThat(read("\uFEFF" + PUSH)).isEqualTo(read(PUSH));
    for (String empty : List.of("", " \r\n", "\uFEFF")) {
      assertThat(Json.read(bytes(empty), Requests.Pull.class).withDefaults())
          .isEqualTo(Inlet.Request.DEFAULT);
    }
  }

  @Test
  void textInAnotherEncodingIsRefusedByName() {
    byte[] utf16 = PUSH.getBytes(java.nio.charset.StandardCharsets.UTF_16);
    assertThatThrownBy(() -> Json.read(utf16, SubscriptionSettings.class))
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void nestingAndTheNumberOfValuesAreBounded() {
    assertThatThrownBy(() -> read("[".repeat(100_000)))
        .hasMessageEndingWith("exceeds the maximum allowed (1000)");
    assertThatThrownBy(() -> read("[" + "0,".repeat(20_000) + "0]"))
        .hasMessageContaining("more than 20000 values");
  }

  @Test
  void aResourceCanBeReadAsItsSettings() {
    Key key = new Key("k", Key.Settings.owner(), "3", Instant.EPOCH, null, null);
    assertThat(write(key)).startsWith("{\"name\":\"k\",\"role\":\"owner\"").doesNotContain("token");
    assertThat(Json.read(Json.write(key), Key.Settings.class)).isEqualTo(key.settings());
  }

  @Test
  void aPatchChangesOnlyWhatItNames() {
    SubscriptionSettings patched =
        patch("{\"concurrency\":2,\"target\":{\"headers\":{\"A\":null,\"C\":\"3\",\"D\":null}}}");
    assertThat(patched)
        .isEqualTo(
            read(PUSH).toBuilder()
                .concurrency(2)
                .target(TargetSettings.http("http://x/").withHeaders(Map.of("B", "2", "C", "3")))
                .build());
  }

  @Test
  void aPatchToAnotherTypeOfTargetLeavesNothingOfTheOld() {
    assertThat(patch("{\"target\":{\"type\":\"pull\",\"url\":null}}").target())
        .isEqualTo(TargetSettings.pull());
  }

  @Test
  void aPatchCannotRemoveAMisspeltField() {
    assertThatThrownBy(() -> patch("{\"tll\":null}")).hasMessageContaining("\"tll\"");
  }

  @ParameterizedTest
  @CsvSource({
    "2030-01-31T17:00:00+08:00, 2030-01-31T09:00:00Z",
    "2031-01-31T17:00:00+0800, 2031-01-31T09:00:00Z",
    "2031-01-31T17:00:00.120-0330, 2031-01-31T20:30:00.120Z",
    "2031-01-31 17:00:00+08, 2031-01-31T09:00:00Z",
    "2031-01-31 17:00:00 +0800, 2031-01-31T09:00:00Z",
    "2031-01-31T17:00+08:00, 2031-01-31T09:00:00Z",
    "2031-01-31T17:00+08:00[Asia/Shanghai], 2031-01-31T09:00:00Z",
    "'2031-01-31T17:00:00,5+08:00', 2031-01-31T09:00:00.500Z",
    "2030-01-31t09:00:00.5z, 2030-01-31T09:00:00.500Z",
    "2030-01-31 09:00:00.1234567891-00:00, 2030-01-31T09:00:00.123456789Z"
  })
  void instantsAreReadWithAnyOffset(String text, Instant expected) {
    assertThat(Scalars.instant("at", text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "2030-01-31T09:00:00",
    "2030-01-31T09:00:00+080",
    "2030-01-31T09:00:00+2500",
    "2030-01-31T09:00:00 CST",
    "2030-02-30T09:00:00Z",
    "+999999999-01-01T00:00:00Z",
    "17"
  })
  void otherInstantsAreRefused(String text) {
    assertThatThrownBy(() -> Scalars.instant("at", text)).hasMessageStartingWith("at \"" + text);
  }

  @Test
  void theMapperWritesRecordsAsTheWireHasThem() throws IOException {
    assertThat(Json.mapper().writeValueAsString(List.of(read(PUSH))))
        .isEqualTo("[" + write(read(PUSH)) + "]");
  }

  private static SubscriptionSettings read(String json) {
    return Json.read(bytes(json), SubscriptionSettings.class);
  }

  private static SubscriptionSettings patch(String json) {
    return Json.patch(read(PUSH), bytes(json), SubscriptionSettings.class);
  }

  private static String write(Object value) {
    return new String(Json.write(value), UTF_8);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
