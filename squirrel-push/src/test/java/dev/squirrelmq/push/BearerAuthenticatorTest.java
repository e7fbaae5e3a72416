package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test starts with the token "first", which lasts 100 seconds. */
class BearerAuthenticatorTest {
  private final List<Promise<AccessToken>> fetches = new ArrayList<>();
  private final List<String> sent = new ArrayList<>();
  private long seconds;
  private final Authenticator authenticator =
      new BearerAuthenticator(
          () -> Future.future(fetches::add), () -> TimeUnit.SECONDS.toNanos(seconds));

  @BeforeEach
  void getTheFirstToken() {
    pushAt(0);
    grant(0, "first");
    sent.clear();
  }

  @Test
  void aTokenIsRenewedBeforeItEndsAndNoPushWaitsForThat() {
    pushAt(74);
    assertThat(fetches).hasSize(1);

    pushAt(75);
    pushAt(85);
    grant(1, "second");
    pushAt(86);

    assertThat(sent)
        .containsExactly("Bearer first", "Bearer first", "Bearer first", "Bearer second");
    assertThat(fetches).hasSize(2);
  }

  @Test
  void aFailedRenewalIsTriedAgainLaterWhileTheOldTokenServes() {
    pushAt(75);
    fetches.get(1).fail(NoReply.down("down"));
    pushAt(79);
    assertThat(fetches).hasSize(2);

    pushAt(80);

    assertThat(fetches).hasSize(3);
    assertThat(sent).hasSize(3).containsOnly("Bearer first");
  }

  @Test
  void aTokenNearItsEndIsNotSent() {
    pushAt(90);
    pushAt(91);
    assertThat(sent).isEmpty();

    grant(1, "second");

    assertThat(sent).containsExactly("Bearer second", "Bearer second");
  }

  @Test
  void aTokenThatAReplyQuotesIsMasked() {
    seconds = 90;
    Future<ReceiverReply> reply =
        authenticator.send(
            authorization ->
                Future.succeededFuture(
                    new ReceiverReply(
                        403,
                        MultiMap.caseInsensitiveMultiMap(),
                        Buffer.buffer("无权 " + authorization),
                        true)));

    grant(1, "2YotnFZFEjr1zCsicMWpAA");

    assertThat(reply.result().body()).hasToString("无权 Bearer ********");
  }

  private void pushAt(long time) {
    seconds = time;
    authenticator.send(
        authorization -> {
          sent.add(authorization);
          return Future.succeededFuture(
              new ReceiverReply(200, MultiMap.caseInsensitiveMultiMap(), Buffer.buffer(), true));
        });
  }

  private void grant(int fetch, String token) {
    fetches.get(fetch).complete(new AccessToken(token, Duration.ofSeconds(100)));
  }
}
