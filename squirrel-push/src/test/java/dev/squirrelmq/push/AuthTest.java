package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.TargetAuth;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import dev.squirrelmq.testbed.Receiver;
import dev.squirrelmq.testbed.Request;
import dev.squirrelmq.testbed.Response;
import java.net.InetAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuthTest extends PushFixture {
  private final AtomicInteger issued = new AtomicInteger();
  private final Receiver tokenServer = closing(Receiver.start(request -> grant()));
  private final Receiver receiver = closing(Receiver.start());

  @Test
  void basicCredentialsAreSentInUtf8() {
    Target target = open(target(new TargetAuth.Basic("test", "123£")));

    assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);
    assertThat(receiver.requests().get(0).header("Authorization"))
        .as("the example in RFC 7617")
        .isEqualTo("Basic dGVzdDoxMjPCow==");
  }

  @Test
  void manyPushesShareOneTokenRequest() {
    pushAtOnce(open(withOAuth2()), 40);

    assertThat(receiver.requests()).map(AuthTest::authorization).containsOnly("Bearer t1");
    assertThat(tokenServer.requests()).hasSize(1);
    Request asked = tokenServer.requests().get(0);
    assertThat(asked.text()).isEqualTo("grant_type=client_credentials&scope=orders+read%3Aall");
    assertThat(authorization(asked)).isEqualTo(Authenticator.basic("shop", "a%2Bb%26c"));
  }

  @Test
  void aRevokedTokenIsReplacedOnceAndCostsNoAttempt() {
    Target target = open(withOAuth2());
    pushAtOnce(target, 1);
    receiver.answer(push -> Response.status(authorization(push).equals("Bearer t1") ? 401 : 200));

    pushAtOnce(target, 40);

    assertThat(issued).hasValue(2);
    assertThat(receiver.requests()).map(Request::attempt).containsOnly(3);
  }

  @Test
  void aSecond401IsAFailedAttempt() {
    receiver.answer(push -> Response.status(401));

    assertThat(push(open(withOAuth2()), MESSAGE))
        .isEqualTo(new Outcome.Failed(Outcome.Kind.REFUSED, "HTTP 401", 401, null, null));
    assertThat(receiver.requests())
        .map(AuthTest::authorization)
        .containsExactly("Bearer t1", "Bearer t2");
  }

  @Test
  void aServerThatWantsTheCredentialsInTheBodyGetsThemThereFromThenOn() {
    tokenServer.answer(asked -> authorization(asked).isEmpty() ? grant() : Response.status(401));
    receiver.answer(push -> Response.status(authorization(push).equals("Bearer t1") ? 401 : 200));

    pushAtOnce(open(withOAuth2()), 1);

    assertThat(tokenServer.requests()).hasSize(3);
    assertThat(tokenServer.requests().get(2).text())
        .endsWith("&client_id=shop&client_secret=a%2Bb%26c");
  }

  @Test
  void aTokenServerThatIsDownCountsAsTheReceiverBeingDown() {
    Target target = open(withOAuth2());
    tokenServer.down();

    assertThat(push(target, MESSAGE))
        .isEqualTo(new Outcome.Failed(Outcome.Kind.DOWN, "the token server: connection refused"));
    assertThat(receiver.requests()).isEmpty();

    tokenServer.up();
    assertThat(push(target, MESSAGE)).isEqualTo(DELIVERED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          401 | {"error": "invalid_client", "error_description": "a+b&c"} | HTTP 401 invalid_client
          400 | {"error": "wrong secret a+b&c"}      | HTTP 400
          410 | gone                                 | HTTP 410
          302 | {"access_token": "t"}                | HTTP 302
          200 | <html>                               | HTTP 200, but no usable access_token
          200 | ["access_token"]                     | HTTP 200, but no usable access_token
          200 | {"access_token":                     | HTTP 200, but no usable access_token
          200 | {"data": {"access_token": "t"}}      | HTTP 200, but no usable access_token
          200 | {"access_token": "t\\r\\nInjected: 1"} | HTTP 200, but no usable access_token
          """)
  void aRefusalShowsOnlyTheStatusAndTheErrorCode(int status, String body, String error) {
    tokenServer.answer(asked -> Response.of(status, body));

    assertThat(push(open(withOAuth2()), MESSAGE))
        .isEqualTo(new Outcome.Failed(Outcome.Kind.DOWN, "the token server: " + error));
  }

  @Test
  void theAddressGuardHoldsForTheTokenUrl() {
    HostResolver.Lookup loopback = host -> new InetAddress[] {InetAddress.getLoopbackAddress()};
    var guarded = new HttpPusher(vertx, null, new HttpPusher.Tuning(9, NEVER, NEVER, loopback));
    var target = http("http://partner.test:" + receiver.port(), NEVER);
    var byName = target.withAuth(oauth2("http://tokens.test:" + tokenServer.port()));

    assertThatThrownBy(() -> guarded.validate(target.withAuth(oauth2(tokenServer.url())), false))
        .hasMessageContaining("target.auth.tokenUrl's host 127.0.0.1 is a private");
    var refused = (Outcome.Failed) push(closing(guarded.open(endpoint(byName, false))), MESSAGE);
    assertThat(refused.error()).startsWith("the token server: tokens.test resolves to a private");
    assertThat(tokenServer.requests()).isEmpty();
  }

  @Test
  void authAndAnAuthorizationHeaderExcludeEachOther() {
    var both = withOAuth2().withHeaders(Map.of("authorization", "x"));

    assertThatThrownBy(() -> pusher.validate(both, true))
        .hasMessageContaining("set by target.auth");
  }

  private Response grant() {
    String token = "{\"access_token\": \"t%d\", \"expires_in\": \"3600\", \"extra\": {\"a\": [1]}}";
    return Response.of(200, token.formatted(issued.incrementAndGet()));
  }

  private TargetSettings.Http withOAuth2() {
    return target(oauth2(tokenServer.url()));
  }

  private TargetSettings.Http target(TargetAuth auth) {
    return http(receiver.url(), NEVER).withAuth(auth);
  }

  private static TargetAuth oauth2(String tokenUrl) {
    return new TargetAuth.OAuth2(tokenUrl, "shop", "a+b&c", "orders read:all");
  }

  private static String authorization(Request request) {
    return request.header("Authorization");
  }

  private static void pushAtOnce(Target target, int count) {
    assertThat(IntStream.range(0, count).mapToObj(i -> send(target, MESSAGE)).toList())
        .map(PushFixture::outcome)
        .containsOnly(DELIVERED);
  }
}
