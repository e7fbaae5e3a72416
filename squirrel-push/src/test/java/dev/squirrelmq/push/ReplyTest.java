package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyTest extends PushFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nnever finished",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nnot a chunk\r\n",
        "HTTP/1.1 200 OK\r\nno header at all\r\n\r\n",
        "HTTP/1.1 200\r\nContent-Length: 0\r\n\r\n",
        "HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n",
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\n\r\n" + OK,
        OK + "HTTP/1.1 500 Second\r\nContent-Length: 0\r\n\r\n",
      })
  void a2xxWithItsHeadersIsSuccessWhateverFollows(String reply) throws IOException {
    assertThat(push(open(answering(reply)), MESSAGE)).isEqualTo(DELIVERED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r\nContent-Length: many\r\n\r\n", "\nContent-Length: 0\n\n"})
  void brokenHeadersAreAFailure(String headers) throws IOException {
    assertThat(failure(answering("HTTP/1.1 200 OK" + headers)).error())
        .isEqualTo("the reply is not HTTP");
  }

  @Test
  void anEndlessReplyIsCutOff() throws IOException {
    RawReceiver endless =
        receiver(
            request -> {
              request.write("HTTP/1.1 500 Broken\r\n\r\n");
              while (true) {
                request.write("界".repeat(1000));
              }
            });

    assertThat(failure(endless).response()).isEqualTo("界".repeat(341));
  }

  @Test
  void endlessInterimRepliesAreCutOff() throws IOException {
    RawReceiver endless =
        receiver(
            request -> {
              while (true) {
                request.write("HTTP/1.1 100 Continue\r\n\r\n".repeat(100));
              }
            });

    assertThat(failure(endless).status()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "101,REFUSED",
    "102,REFUSED",
    "400,REFUSED",
    "500,REFUSED",
    "429,DOWN",
    "502,DOWN",
    "503,DOWN",
    "504,DOWN"
  })
  void anyOtherStatusFails(int status, Outcome.Kind kind) throws IOException {
    assertThat(failure(answering(reply(status, "", ""))))
        .isEqualTo(new Outcome.Failed(kind, "HTTP " + status, status, null, null));
  }

  @Test
  void aFailingReplyIsKeptAsStorableText() throws IOException {
    assertThat(failure(answering(reply(500, "", "a\0é"))).response()).isEqualTo("a\uFFFDé");
  }

  @Test
  void aRedirectIsNotFollowed() throws IOException {
    RawReceiver elsewhere = answering(OK);

    Outcome.Failed failure =
        failure(answering(reply(307, "Location: " + elsewhere.url() + "\r\n", "")));

    assertThat(failure.error()).isEqualTo("HTTP 307: redirects are not followed");
    assertThat(elsewhere.accepted).hasValue(0);
  }

  @Test
  void squirrelRetryNeverRejectsOnlyAFailure() throws IOException {
    String never = "squirrel-retry: Never\r\n";

    assertThat(failure(answering(reply(503, never, ""))).kind()).isEqualTo(Outcome.Kind.REJECTED);
    assertThat(push(open(answering(reply(200, never, ""))), MESSAGE)).isEqualTo(DELIVERED);
  }

  @Test
  void a410IsGone() throws IOException {
    assertThat(push(open(answering(reply(410, "", ""))), MESSAGE)).isInstanceOf(Outcome.Gone.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          7 | PT7S
          99999999999999999999999 | PT1H
          Fri, 31 Dec 2100 23:59:59 GMT | PT1H
          Fri Dec 31 23:59:59 2100 | PT1H
          Sunday, 06-Nov-94 08:49:37 GMT |
          -5 |
          soon |
          """)
  void retryAfterIsReadAndCapped(String value, Duration wait) throws IOException {
    assertThat(retryAfter(value)).isEqualTo(wait);
  }

  @Test
  void retryAfterMayBeADate() throws IOException {
    var date = OffsetDateTime.now(ZoneOffset.UTC).plusMinutes(30);

    assertThat(retryAfter(DateTimeFormatter.RFC_1123_DATE_TIME.format(date)))
        .isBetween(Duration.ofMinutes(28), Duration.ofMinutes(30));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /code | {"code": 0} | true
          /code | {"a": {"code": 1}, "code": 200.0} | true
          /code | {"code": "ok"} | true
          /code | {"code": null} | true
          /a/1/b | {"a": [1, {"b": true}]} | true
          '' | 200 | true
          /code | {"code": "0"} | false
          /code | {"code": 500} | false
          /code | {"code": 1e99999999999} | false
          /code | {"code": false} | false
          /code | {"code": [0]} | false
          /code | {"a": {"code": 0}} | false
          /code | {"code": 0, | false
          /code | <html> | false
          /code | '' | false
          """)
  void successWhenLooksIntoTheReply(String pointer, String json, boolean success)
      throws IOException {
    Outcome outcome = pushWithRule(pointer, json);

    if (success) {
      assertThat(outcome).isEqualTo(DELIVERED);
    } else {
      assertThat(((Outcome.Failed) outcome).error()).startsWith("HTTP 200, but successWhen");
      assertThat(((Outcome.Failed) outcome).kind()).isEqualTo(Outcome.Kind.REFUSED);
    }
  }

  @Test
  void successWhenSeesTheFirst64KibOnly() throws IOException {
    String padding = "\"pad\": \"" + "x".repeat(ReceiverReply.MOST_BYTES) + "\"";

    assertThat(pushWithRule("/code", "{\"code\": 0, " + padding + "}")).isEqualTo(DELIVERED);
    assertThat(pushWithRule("/code", "{" + padding + ", \"code\": 0}"))
        .isInstanceOf(Outcome.Failed.class);
  }

  private Outcome pushWithRule(String pointer, String json) throws IOException {
    var rule = new TargetSettings.SuccessWhen(pointer, Arrays.asList(0, 200L, "ok", true, null));
    String url = answering(reply(200, "", json)).url();
    return push(open(new TargetSettings.Http(url, null, NEVER, null, rule)), MESSAGE);
  }

  private Duration retryAfter(String value) throws IOException {
    return failure(answering(reply(503, "Retry-After: " + value + "\r\n", ""))).retryAfter();
  }

  private Outcome.Failed failure(RawReceiver receiver) {
    return (Outcome.Failed) push(open(receiver), MESSAGE);
  }
}
