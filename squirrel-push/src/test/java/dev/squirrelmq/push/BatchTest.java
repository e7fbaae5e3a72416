package dev.squirrelmq.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Body;
import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Outbound;
import dev.squirrelmq.engine.spi.connector.Outcome;
import dev.squirrelmq.engine.spi.connector.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchTest extends PushFixture {
  private static Outbound delivery(String id) {
    Message message =
        new Message(id, "a", Body.text("x"), PUBLISHED_AT, "shop", null, null, Map.of(), null);
    return new Outbound(new Delivery("", 1, message), null);
  }

  /** The outcomes of the deliveries 1, 2 and 3. */
  private List<Outcome> send(String reply) throws IOException {
    TargetSettings.Http target =
        http(answering(reply).url(), NEVER).withBatch(new TargetSettings.Batch(null, null));
    List<Outbound> batch = Stream.of("1", "2", "3").map(BatchTest::delivery).toList();
    return open(target).send(batch).stream().map(attempt -> outcome(attempt)).toList();
  }

  /** One letter for each outcome: d for delivered, r for rejected, and f for other failures. */
  private String outcomes(String reply) throws IOException {
    return send(reply).stream()
        .map(
            outcome ->
                outcome instanceof Outcome.Failed failure
                    ? (failure.kind() == Outcome.Kind.REJECTED ? "r" : "f")
                    : "d")
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | ''                                      | ddd
          200 | ok                                      | ddd
          202 | {"code": 0, "data": {"failed": ["1"]}}  | ddd
          200 | {"failed": null}                        | ddd
          200 | {"failed": ["2", "of another batch"]}   | dfd
          200 | {"code": 0, "failed": [1, 3]}           | fdf
          200 | {"failed": ["2"], "skipped": ["2", "3"]} | dfd
          200 | {"failed": ["1", "2"], "rejected": ["2", "3"]} | frd
          200 | {"skipped": [{"id": 7}], "rejected": 0}  | ddd
          200 | {"failed": [4]}                         | fff
          200 | {"failed": "2"}                         | fff
          200 | {"failed": ["2"                         | fff
          500 | {"failed": ["2"]}                       | fff
          """)
  void aReplyDeliversAllButWhatItListsAndNeverGuesses(int status, String body, String expected)
      throws IOException {
    assertThat(outcomes(reply(status, "", body))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatIsRecalledWhileItWaitsForAConnectionIsNotSent(boolean batched) throws IOException {
    AtomicInteger requests = new AtomicInteger();
    RawReceiver receiver =
        receiver(
            request -> {
              requests.incrementAndGet();
              request.readBody();
              request.write(reply(200, "", ""));
            });
    TargetSettings.Http single = http(receiver.url(), NEVER);
    Target target = open(batched ? single.withBatch(new TargetSettings.Batch(null, null)) : single);
    Outbound recalled = new Outbound(delivery("1").delivery(), null, () -> true);

    assertThat(outcome(target.send(List.of(recalled)).get(0))).isEqualTo(new Outcome.Recalled());

    assertThat(outcome(target.send(List.of(delivery("2"))).get(0)))
        .isInstanceOf(Outcome.Delivered.class);
    assertThat(requests).hasValue(1);
    assertThat(receiver.accepted).hasValue(1);
  }

  @Test
  void onlyTheResponseQuotesAReplyThatFailsSuccessWhen() throws IOException {
    TargetSettings.SuccessWhen rule = new TargetSettings.SuccessWhen("/code", List.of(0));
    String url = answering(reply(200, "", "{\"code\": \"no ada\"}")).url();
    Target target =
        open(
            new TargetSettings.Http(url, null, NEVER, null, rule)
                .withBatch(new TargetSettings.Batch(null, null)));

    var failure = (Outcome.Failed) outcome(target.send(List.of(delivery("1"))).get(0));

    assertThat(failure.error()).contains("successWhen").doesNotContain("ada");
    assertThat(failure.response()).contains("ada");
  }

  @Test
  void eachFailedDeliveryHasItsOwnRetryAfter() throws IOException {
    String body =
        "{\"failed\": [\"1\", \"2\", \"3\"], \"retryAfter\": {\"1\": 30, \"3\": \"7200\"}}";

    assertThat(send(reply(200, "", body)))
        .map(outcome -> ((Outcome.Failed) outcome).retryAfter())
        .containsExactly(Duration.ofSeconds(30), null, Duration.ofHours(1));
  }

  @Test
  void aListBeyondWhatIsReadFailsAll() throws IOException {
    String body =
        "{\"log\": \"" + "x".repeat(ReceiverReply.MOST_BYTES) + "\", \"failed\": [\"2\"]}";

    assertThat(outcomes(reply(200, "", body))).isEqualTo("fff");
  }
}
