package dev.squirrelmq.springtests;

import static dev.squirrelmq.DeliveryState.DEAD;
import static dev.squirrelmq.DeliveryState.DELIVERED;
import static dev.squirrelmq.DeliveryState.PENDING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Published;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Nginx;
import dev.squirrelmq.testbed.Wait;
import jakarta.servlet.http.HttpServletResponse;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** Controllers that receive pushes. */
public interface PushSuite extends Running {
  static Application guarded(Application application) {
    return application
        .web()
        .set("squirrel.push.paths", "/hooks/**")
        .set(
            "squirrel.push.subscriptions", "hook,rotating,enveloped,proxied,batched,mapped,routed");
  }

  @Test
  default void aPushIsHandledOnceInItsPublishersContextThoughItFailsInThreeWays() {
    bind("hook", TargetSettings.http(url() + "/hooks/orders"), 20);
    Published sent;
    try (var request = MDC.putCloseable("request", "r1")) {
      sent = squirrel().publish("hook", Order.SAMPLE, message -> message.tenant("租户 +1"));
    }

    assertThat(await(DELIVERED, sent).attempts())
        .extracting(Trace.Attempt::status)
        .containsExactly(500, 409, 422, 200);
    repeat("hook", sent);

    assertThat(calls().of("hook")).hasSize(4).containsOnly(List.of(Order.SAMPLE, "租户 +1", "r1"));
    assertThat(bean(Ledger.class).count("pushed")).isOne();
  }

  @Test
  default void aFailureInsideA200LeavesNoMarkAndARepeatSatisfiesSuccessWhen() {
    var rule = new TargetSettings.SuccessWhen("/code", List.of(0));
    bind(
        "enveloped",
        new TargetSettings.Http(url() + "/hooks/enveloped", null, null, null, rule),
        2);

    Published sent = squirrel().publish("enveloped", "text");
    Trace.Attempt failed = await(DELIVERED, sent).attempts().get(0);
    repeat("enveloped", sent);

    assertThat(failed.status()).isEqualTo(500);
    assertThat(failed.response()).contains("517");
    assertThat(calls().of("enveloped"))
        .containsExactly(Connection.TRANSACTION_SERIALIZABLE, Connection.TRANSACTION_SERIALIZABLE);
    assertThat(bean(Ledger.class).count("enveloped")).isOne();
  }

  @Test
  default void eachMessageOfABatchIsHandledAloneAndOnlyTheFailedOnesComeAgain() {
    var rule = new TargetSettings.SuccessWhen("/code", List.of(0));
    bind(
        "batched",
        new TargetSettings.Http(url() + "/hooks/batched", null, null, null, rule)
            .withBatch(new TargetSettings.Batch(5, Duration.ofMillis(300))),
        2);

    List<Published> sent =
        Stream.of("good", "throws", "refuses", "conflicts", "advised")
            .map(text -> squirrel().publish("batched", text, it -> it.tenant("租户 " + text)))
            .toList();

    assertThat(sent.stream().map(one -> await(DELIVERED, one).attempts().size()))
        .containsExactly(1, 2, 2, 2, 2);
    repeat("batched", sent.get(0));
    assertThat(calls().of("good")).containsExactly("租户 good");
    assertThat(bean(Ledger.class).count("batched")).isEqualTo(5);
  }

  @Test
  default void theReplyToEachMessageOfABatchCountsAsForASinglePush() {
    bindBatches("/hooks/typed", 3);
    List<Published> sent =
        Stream.of("good", "never", "later")
            .map(text -> squirrel().publish("mapped", text))
            .toList();

    await(DELIVERED, sent.get(0));
    assertThat(await(DEAD, sent.get(1)).attempts()).hasSize(1);
    assertThat(await(PENDING, sent.get(2)).nextAttemptAt()).isAfter(Instant.now().plusSeconds(500));

    bindBatches("/hooks/typed", 1);
    assertThat(await(DEAD, squirrel().publish("mapped", "never")).attempts())
        .extracting(Trace.Attempt::status)
        .containsExactly(400);

    squirrel().publish("mapped", "gone");
    Wait.until(() -> squirrel().subscriptions().get("mapped"), Subscription::paused);
  }

  @Test
  default void aMappingThatAsksForAHeaderOfTheMessageTakesBatches() {
    bind(
        "routed",
        TargetSettings.http(url() + "/hooks/routed").withBatch(new TargetSettings.Batch(1, null)),
        1);

    await(DELIVERED, squirrel().publish("routed", "text"));

    assertThat(calls().of("routed")).containsExactly(4);
  }

  @Test
  default void aRotatedSecretIsFollowed() {
    bind("rotating", TargetSettings.http(url() + "/hooks/plain"), 1000);
    await(DELIVERED, squirrel().publish("rotating", "before"));

    squirrel().subscriptions().rotateSecret("rotating", Duration.ZERO);

    await(DELIVERED, squirrel().publish("rotating", "after"));
    assertThat(calls().of("plain")).containsExactly("before", "after");
  }

  @Test
  default void aPushOfASubscriptionThatIsNotNamedIsRefused() {
    bind("stranger", TargetSettings.http(url() + "/hooks/plain"), 1);

    Trace.Leg leg = await(DEAD, squirrel().publish("stranger", "text"));

    assertThat(leg.attempts().get(0).status()).isEqualTo(401);
    assertThat(leg.attempts().get(0).response())
        .contains("names no subscription that may push here");
  }

  @Test
  default void anUnsignedOrWronglySignedRequestIsRefusedUnderEverySpellingOfThePath() {
    bind("rotating", TargetSettings.http(url() + "/hooks/plain"), 1000);
    Api unsigned = new Api(url()).header("Content-Type", "text/plain");
    Api wronglySigned =
        unsigned
            .header("Squirrel-Subscription", "rotating")
            .header("webhook-id", "1")
            .header("webhook-timestamp", Long.toString(Instant.now().getEpochSecond()))
            .header("webhook-signature", "v1,AAAA");

    for (String path : List.of("/hooks/plain", "/%68ooks/plain", "/hooks;a=b/plain")) {
      assertThat(unsigned.post(path, "made up").expect(401).json().get("code").asText())
          .isEqualTo("bad-signature");
      assertThat(wronglySigned.post(path, "made up").expect(401).text()).contains("does not match");
    }
    assertThat(calls().of("plain")).doesNotContain("made up");
  }

  @Test
  default void anIdempotentControllerOutsideTheGuardedPathsRunsForNobody() {
    new Api(url()).header("webhook-id", "7").post("/open").expect(401);

    assertThat(calls().of("open")).isEmpty();
  }

  @Test
  @Tag("servers")
  default void headersAndContextPassAnNginxThatDropsTheirNames() {
    try (Nginx nginx = Nginx.inFrontOf(url());
        var request = MDC.putCloseable("request", "请求, 1")) {
      bind("proxied", TargetSettings.http(nginx.url() + "/hooks/proxied"), 1);

      await(
          DELIVERED,
          squirrel().publish("proxied", "text", message -> message.header("order_id", "7,8")));
      Published tooLong =
          squirrel()
              .publish("proxied", "text", message -> message.header("order_id", "7".repeat(5000)));

      assertThat(await(DEAD, tooLong).attempts().get(0).response())
          .contains("order_id", "dropped by a proxy");
      assertThat(calls().of("proxied")).containsExactly(List.of("7,8", "请求, 1"));
    }
  }

  private void bindBatches(String path, int size) {
    var batch = new TargetSettings.Batch(size, Duration.ofMinutes(1));
    bind("mapped", TargetSettings.http(url() + path).withBatch(batch), 5);
  }

  private void bind(String name, TargetSettings target, int attempts) {
    RetryPolicy quickly = new RetryPolicy(attempts, Duration.ofMillis(100), 1.0, null);
    squirrel()
        .subscriptions()
        .put(name, SubscriptionSettings.builder(target, name).retry(quickly).build());
  }

  /** The controller that the suite needs. */
  @RestController
  class Methods {
    private final Calls calls;
    private final Ledger ledger;

    Methods(Calls calls, Ledger ledger) {
      this.calls = calls;
      this.ledger = ledger;
    }

    @Idempotent
    @PostMapping("/hooks/orders")
    ResponseEntity<Void> orders(@RequestBody Order order, HttpServletResponse response) {
      ledger.write("pushed");
      return switch (calls.add(
          "hook", List.of(order, SquirrelContext.tenant().orElseThrow(), MDC.get("request")))) {
        case 1 -> throw new IllegalStateException("an expected failure");
        case 2 -> ResponseEntity.status(409).build();
        case 3 -> {
          response.setStatus(422);
          yield null;
        }
        default -> ResponseEntity.ok().build();
      };
    }

    @Idempotent(repeatReply = "{\"code\": 0}", successPointer = "/code")
    @Transactional(isolation = Isolation.SERIALIZABLE)
    @PostMapping("/hooks/enveloped")
    Map<String, Integer> enveloped(@RequestBody String text) {
      ledger.write("enveloped");
      return Map.of("code", calls.add("enveloped", ledger.isolation()) == 1 ? 517 : 0);
    }

    @Idempotent(repeatReply = "{\"code\": 0}", successPointer = "/code")
    @PostMapping("/hooks/batched")
    ResponseEntity<Map<String, Integer>> batched(@RequestBody String text) {
      ledger.write("batched");
      boolean first = calls.add(text, SquirrelContext.tenant().orElseThrow()) == 1;
      return switch (first ? text : "good") {
        case "throws" -> throw new IllegalStateException("an expected failure");
        case "advised" -> throw new UnsupportedOperationException();
        case "refuses" -> ResponseEntity.ok(Map.of("code", 517));
        case "conflicts" -> ResponseEntity.status(409).build();
        default -> ResponseEntity.ok(Map.of("code", 0));
      };
    }

    @ExceptionHandler(UnsupportedOperationException.class)
    Map<String, Integer> failureInsideA200() {
      return Map.of("code", 500);
    }

    @Idempotent
    @PostMapping(path = "/hooks/typed", consumes = "text/plain")
    ResponseEntity<Void> typed(@RequestBody String text) {
      return switch (text) {
        case "never" -> ResponseEntity.badRequest().header("Squirrel-Retry", "never").build();
        case "later" -> ResponseEntity.status(429).header("Retry-After", "600").build();
        case "gone" -> ResponseEntity.status(410).build();
        default -> ResponseEntity.ok().build();
      };
    }

    @Idempotent
    @PostMapping(path = "/hooks/routed", headers = "Squirrel-Topic=routed")
    void routed(@RequestBody byte[] bytes) {
      calls.add("routed", bytes.length);
    }

    @PostMapping("/hooks/proxied")
    void proxied(@RequestHeader("Squirrel-Header-order_id") String orderId) {
      calls.add("proxied", List.of(orderId, MDC.get("request")));
    }

    @PostMapping("/hooks/plain")
    void plain(@RequestBody String text) {
      calls.add("plain", text);
    }

    @Idempotent
    @PostMapping("/open")
    void open() {
      calls.add("open", "called");
    }
  }
}
