package dev.squirrelmq.engine.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.WebhookVerification;
import dev.squirrelmq.WebhookVerification.Algorithm;
import dev.squirrelmq.WebhookVerification.Encoding;
import dev.squirrelmq.WebhookVerification.Scheme;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Published examples. tests/protocol checks Stripe's scheme against Stripe's own library. */
class WebhookSignatureTest {
  private static final Instant SENT_AT = Instant.ofEpochSecond(1614265330);
  private static final String SIGNED = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";

  private static final Example STANDARD =
      new Example(
          WebhookVerification.standardWebhooks("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"),
          Map.of(
              "webhook-id",
              "msg_p5jXN8AQM9LWM0D4loKWxJek",
              "webhook-timestamp",
              "1614265330",
              "webhook-signature",
              SIGNED),
          "{\"test\": 2432232314}");

  static final List<Example> EXAMPLES =
      List.of(
          STANDARD,
          new Example(
              WebhookVerification.github("It's a Secret to Everybody"),
              Map.of(
                  "x-hub-signature-256",
                  "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"),
              "Hello, World!"),
          jefe(
              null, null, null, "5BDCC146BF60754E6A042426089575C75A003F089D2739839DEC58B964EC3843"),
          jefe(Algorithm.SHA1, Encoding.BASE64, "HMAC ", "HMAC 7/zfauXrL6LSdBbV8YTfnCWafHk="),
          jefe(
              Algorithm.SHA512,
              Encoding.HEX,
              null,
              "164b7a7bfcf819e2e395fbe73b56e0a387bd64222e831fd610270cd7ea250554"
                  + "9758bf75c05a994a6d034f65f8f0e6fdcaeab1a34d4a6b4b636e070a38bce737"));

  @ParameterizedTest
  @FieldSource("EXAMPLES")
  void anExamplePassesOnlyWithItsOwnBodyAndSecret(Example example) {
    assertThatCode(() -> example.verifyAt(SENT_AT)).doesNotThrowAnyException();
    assertRefused(new Example(example.verify, example.headers, example.body + " "), "not match");
    assertRefused(
        new Example(example.verify.withSecret("b3RoZXI="), example.headers, example.body),
        "not match");
  }

  @ParameterizedTest
  @FieldSource("EXAMPLES")
  void aMissingEmptyCutOrMalformedHeaderIsRefused(Example example) {
    example.headers.forEach(
        (name, value) -> {
          assertRefused(example.with(name, null), name + " is missing");
          for (String spoilt :
              List.of("", value.substring(0, value.length() - 4), value + "!", "签名")) {
            assertRefused(example.with(name, spoilt), "signature");
          }
        });
  }

  @Test
  void oneGoodSignatureAmongSeveralIsEnough() {
    Example rotating = STANDARD.with("webhook-signature", "v1a,AAAA v1,AAAA " + SIGNED + " v2,x");

    assertThatCode(() -> rotating.verifyAt(SENT_AT)).doesNotThrowAnyException();
  }

  @Test
  void aTimestampMayBeFiveMinutesOffInEitherDirection() {
    for (int sign : new int[] {1, -1}) {
      assertThatCode(() -> STANDARD.verifyAt(SENT_AT.plusSeconds(sign * 300L)))
          .doesNotThrowAnyException();
      assertThatThrownBy(() -> STANDARD.verifyAt(SENT_AT.plusSeconds(sign * 301L)))
          .hasMessageContaining("301 seconds from this node's clock");
    }
  }

  private static void assertRefused(Example example, String reason) {
    assertThatThrownBy(() -> example.verifyAt(SENT_AT))
        .isInstanceOf(SquirrelException.Unauthenticated.class)
        .hasMessageContaining(reason);
  }

  /** Test case 2 of RFC 2202 and RFC 4231. */
  private static Example jefe(Algorithm algorithm, Encoding encoding, String prefix, String value) {
    return new Example(
        new WebhookVerification(Scheme.HMAC, "Jefe", "X-Signature", algorithm, encoding, prefix),
        Map.of("x-signature", value),
        "what do ya want for nothing?");
  }

  record Example(WebhookVerification verify, Map<String, String> headers, String body) {
    Example with(String name, String value) {
      Map<String, String> changed = new HashMap<>(headers);
      changed.put(name, value);
      return new Example(verify, changed, body);
    }

    void verifyAt(Instant now) {
      WebhookSignature signature = WebhookSignature.begin(verify, headers, now);
      signature.update(body.substring(0, 5).getBytes(UTF_8));
      signature.update(body.substring(5).getBytes(UTF_8));
      signature.verify();
    }
  }
}
