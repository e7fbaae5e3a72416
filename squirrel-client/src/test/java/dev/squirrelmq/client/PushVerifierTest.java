package dev.squirrelmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.standardwebhooks.Webhook;
import dev.squirrelmq.SquirrelException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PushVerifierTest {
  private static final String SECRET = secret("the secret of this subscription");
  private static final String OTHER = secret("the secret of some other one...");
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
  private static final String BODY = "{\"seat\":\"十二A\"}";

  private final PushVerifier verifier = new PushVerifier(List.of(SECRET), InstantSource.fixed(NOW));

  @ParameterizedTest
  @ValueSource(ints = {-300, 0, 300})
  void acceptsWhatTheOfficialLibrarySignedWithinFiveMinutes(int seconds) throws Exception {
    Map<String, String> headers = signed(SECRET, seconds);
    assertThatCode(() -> verify(headers, BODY)).doesNotThrowAnyException();
  }

  @Test
  void acceptsEitherSignatureDuringARotation() throws Exception {
    Map<String, String> headers = signed(SECRET, 0);
    headers.merge(
        "webhook-signature", signed(OTHER, 0).get("webhook-signature"), (a, b) -> b + " " + a);
    assertThatCode(() -> verify(headers, BODY)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(ints = {-301, 301})
  void refusesAnOldOrFuturePush(int seconds) throws Exception {
    assertRefused(signed(SECRET, seconds), BODY, "within 5m");
  }

  @Test
  void refusesAnotherSecretOrBody() throws Exception {
    assertRefused(signed(OTHER, 0), BODY, "does not match");
    assertRefused(signed(SECRET, 0), BODY + " ", "does not match");
  }

  @ParameterizedTest
  @CsvSource({
    "webhook-id, 43, does not match",
    "webhook-id, , webhook-id is missing",
    "webhook-timestamp, 1893456001, does not match",
    "webhook-timestamp, 99999999999999999999, within 5m",
    "webhook-timestamp, soon, within 5m",
    "webhook-signature, '', does not match",
    "webhook-signature, 'v1,', does not match",
    "webhook-signature, , webhook-signature is missing"
  })
  void refusesAChangedHeader(String name, String value, String reason) throws Exception {
    Map<String, String> headers = signed(SECRET, 0);
    headers.put(name, value);
    assertRefused(headers, BODY, reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "whsec_", "whsec_hunter2!"})
  void refusesAMalformedSecretWithoutShowingIt(String secret) {
    assertThatThrownBy(() -> new PushVerifier(secret))
        .isInstanceOf(SquirrelException.Invalid.class)
        .hasMessageNotContaining("hunter2");
  }

  private void assertRefused(Map<String, String> headers, String body, String reason) {
    assertThatThrownBy(() -> verify(headers, body))
        .isInstanceOf(SquirrelException.Unauthenticated.class)
        .hasMessageContaining(reason);
  }

  private void verify(Map<String, String> headers, String body) {
    verifier.verify(headers::get, body.getBytes(UTF_8));
  }

  private static Map<String, String> signed(String secret, int seconds) throws Exception {
    long timestamp = NOW.getEpochSecond() + seconds;
    return new HashMap<>(
        Map.of(
            "webhook-id", "42",
            "webhook-timestamp", Long.toString(timestamp),
            "webhook-signature", new Webhook(secret).sign("42", timestamp, BODY)));
  }

  private static String secret(String bytes) {
    return "whsec_" + Base64.getEncoder().encodeToString(bytes.getBytes(UTF_8));
  }
}
