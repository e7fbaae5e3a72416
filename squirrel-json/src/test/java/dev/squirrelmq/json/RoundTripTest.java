package dev.squirrelmq.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.App;
import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.DeliveryState;
import dev.squirrelmq.Key;
import dev.squirrelmq.Message;
import dev.squirrelmq.MessageState;
import dev.squirrelmq.Messages;
import dev.squirrelmq.Page;
import dev.squirrelmq.RetryPolicy;
import dev.squirrelmq.Selection;
import dev.squirrelmq.Source;
import dev.squirrelmq.Subscription;
import dev.squirrelmq.SubscriptionSettings;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.Trace;
import dev.squirrelmq.WebhookReply;
import dev.squirrelmq.WebhookVerification;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class RoundTripTest {
  private static final Instant AT = Instant.parse("2030-01-31T09:00:00.123Z");

  @Property(seed = "5", tries = 300)
  void aSubscriptionIsReadBackAndCanBePutBack(@ForAll("settings") SubscriptionSettings settings) {
    Subscription.Stats stats = new Subscription.Stats(1, 2, Long.MAX_VALUE, 4, 5, AT);
    Subscription subscription =
        new Subscription(
            "s",
            settings,
            "7",
            true,
            "whsec_x",
            Subscription.Health.BACKING_OFF,
            null,
            Subscription.Rejections.NOT_RETURNED,
            stats,
            Subscription.PauseReason.KEY_DELETED,
            AT,
            AT);
    byte[] json = Json.write(subscription);

    assertThat(Json.readReply(json, Subscription.class)).isEqualTo(subscription);
    assertThat(Json.read(json, SubscriptionSettings.class)).isEqualTo(settings);
    assertThat(Json.patch(settings, new byte[0], SubscriptionSettings.class)).isEqualTo(settings);
  }

  @Property(seed = "6", tries = 100)
  void aPullReplyInPiecesHoldsEveryByte(@ForAll("bodies") List<byte[]> bodies) {
    List<Delivery> deliveries =
        bodies.stream()
            .map(
                bytes ->
                    new Message(
                        "1",
                        "a.b",
                        Body.of(bytes, "a/b"),
                        AT,
                        "k",
                        "t",
                        null,
                        Map.of("h", "é"),
                        null))
            .map(message -> new Delivery("receipt", 2, message))
            .toList();
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    new PullReply(deliveries)
        .forEachRemaining(
            piece -> {
              assertThat(piece.length).isLessThan(1024 * 1024);
              whole.writeBytes(piece);
            });

    Replies.Deliveries expected = new Replies.Deliveries(deliveries);
    assertThat(Json.readReply(whole.toByteArray(), Replies.Deliveries.class)).isEqualTo(expected);
    assertThat(whole.toByteArray()).isEqualTo(Json.write(expected));
  }

  @Test
  void aSourceOfEachTypeIsReadBackAndCanBePutBack() {
    var hmac =
        new WebhookVerification(WebhookVerification.Scheme.HMAC, "s", "X-Sig", null, null, "v=");
    var refusal = new Source.Refusal(Instant.EPOCH, 401, "unauthenticated", "why");
    for (Source.Settings settings :
        List.of(
            new Source.Amqp("x", List.of(""), "a", "t", Map.of("h", "v")),
            new Source.Kafka(List.of("a", "b"), "c", Source.From.EARLIEST, "t", Map.of("h", "v")),
            new Source.Webhook("a", WebhookVerification.path()),
            new Source.Webhook(
                "a", hmac, "topic", "id", new WebhookReply(202, "a/b", "ok"), 0.5, "t", null))) {
      Source source = new Source("s", settings, "1", "/webhooks/a/s", refusal);

      assertThat(Json.readReply(Json.write(source), Source.class)).isEqualTo(source);
      assertThat(Json.read(Json.write(source), Source.Settings.class)).isEqualTo(settings);
    }
  }

  @Test
  void aSourceWithoutATypeIsAnAmqpSource() {
    byte[] stored = "{\"exchange\":\"x\",\"keys\":[\"#\"],\"topic\":null}".getBytes(UTF_8);

    assertThat(Json.readReply(stored, Source.Settings.class))
        .isEqualTo(new Source.Amqp("x", List.of("#"), null));
  }

  @Test
  void everyOtherRequestIsReadBack() {
    Selection selection = Selection.where(AT, null, "a.#").asDryRun();
    for (Object request :
        List.of(
            new App.Settings(0.5, 10L, null, Duration.ofDays(3), List.of("shop.*")),
            new Key.Settings(
                null, List.of("a.*"), null, List.of("acme"), 3.0, true, Duration.ofHours(2)),
            new Requests.Pull(5, Duration.ofMillis(1500), Duration.ofHours(12)),
            new Messages.Due(null, AT),
            Selection.of(),
            new Requests.Discard(selection, DeliveryState.DEAD),
            new Requests.Replay(Selection.everything(), true),
            new Requests.Nack(List.of("r"), Duration.ZERO, "why"))) {
      assertThat((Object) Json.read(Json.write(request), request.getClass())).isEqualTo(request);
    }
  }

  @Test
  void aPageOfTracesIsReadBackWhateverANewerNodeAdds() {
    Trace.Attempt attempt = new Trace.Attempt(AT, 3, Trace.Outcome.FAILURE, 500, "no", "\0", null);
    Trace.Leg leg =
        new Trace.Leg("s", DeliveryState.HANDED_OFF, null, null, null, List.of(attempt), "7");
    Trace trace =
        new Trace(
            "1",
            "a",
            MessageState.ROUTED,
            AT,
            "k",
            AT,
            "a/b",
            0,
            null,
            null,
            null,
            Map.of(),
            List.of(leg),
            true,
            Duration.ofHours(1),
            "k");
    Page<Trace> page = new Page<>(List.of(trace), "more", AT);
    String json = new String(Json.write(page), UTF_8).replace("\"size\"", "\"new\":[{}],\"size\"");

    assertThat(json).contains("\"state\":\"handed-off\",\"deadReason\":null");
    assertThat(Json.readPage(json.getBytes(UTF_8), Trace.class)).isEqualTo(page);
  }

  @Provide
  Arbitrary<List<byte[]>> bodies() {
    Arbitrary<byte[]> units =
        Arbitraries.of("a", "\0", "中\"", "😀x")
            .map(text -> text.getBytes(UTF_8))
            .injectNull(0.3)
            .map(text -> text == null ? new byte[] {-1, 7} : text);
    return Combinators.combine(units, Arbitraries.of(0, 1, 49_152, 98_304, 98_305, 200_000))
        .as(
            (unit, times) -> {
              ByteBuffer bytes = ByteBuffer.allocate(unit.length * times);
              IntStream.range(0, times).forEach(unused -> bytes.put(unit));
              return bytes.array();
            })
        .list()
        .ofMaxSize(3);
  }

  @Provide
  Arbitrary<SubscriptionSettings> settings() {
    Arbitrary<Duration> durations =
        Arbitraries.longs()
            .between(1_000_000, 3_600_000_000_000L)
            .map(Duration::ofNanos)
            .injectNull(0.3);
    Arbitrary<Double> rates = Arbitraries.doubles().between(1, 1e6).ofScale(5).injectNull(0.3);
    TargetSettings.SuccessWhen success =
        new TargetSettings.SuccessWhen("/code", Arrays.asList(0, 1L << 40, 0.5, "ok", true, null));
    Arbitrary<TargetSettings> targets =
        Arbitraries.of(
            TargetSettings.pull(),
            TargetSettings.queue("q", true),
            new TargetSettings.Amqp(null, "x", false),
            TargetSettings.kafka("orders"),
            new TargetSettings.Http(
                "http://x/", Map.of("A", "é"), null, TargetSettings.Format.CLOUDEVENTS, success));
    return Combinators.combine(
            targets, durations, durations, rates, Arbitraries.of("", "积分\n").injectNull(0.3))
        .as(
            (target, ttl, delay, rate, description) ->
                SubscriptionSettings.builder(target, "订单.#", "a.*")
                    .retry(new RetryPolicy(3, delay, rate, ttl))
                    .ratePerSecond(rate)
                    .ttl(ttl)
                    .filter(ttl == null ? null : new SubscriptionSettings.Filter("t", null))
                    .description(description)
                    .build());
  }
}
