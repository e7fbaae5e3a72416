package dev.squirrelmq.acceptance;

import static dev.squirrelmq.acceptance.Caller.column;
import static dev.squirrelmq.acceptance.Caller.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Api.Reply;
import dev.squirrelmq.testbed.Request;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class PublishingTest extends Scenario {
  @Test
  void everyByteValueComesOutAsItWentIn() {
    byte[] bytes = new byte[256 * 300];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) i;
    }
    app.subscribe("pushed", receiver);
    Subscriber pulled = app.subscribe("pulled");

    Api api = app.api().header("Content-Type", "image/x-odd; v=1");
    String id = api.post("/v1/topics/raw/messages", bytes).expect(202).json().get("id").asText();

    Request push = receiver.await(1).get(0);
    assertThat(push.bytes()).isEqualTo(bytes);
    assertThat(push.header("Content-Type")).isEqualTo("image/x-odd; v=1");
    JsonNode message = pulled.takeOne().message();
    assertThat(Base64.getDecoder().decode(message.get("bodyBase64").asText())).isEqualTo(bytes);
    assertThat(message.hasNonNull("body")).isFalse();
    assertThat(app.get("/v1/messages/" + id + "/body").bytes()).isEqualTo(bytes);
  }

  @Test
  void jsonDataKeepsItsSourceText() {
    String data = "{ \"z\":12345678901234567890.10,\n \"a\": \"\\u0000é\" }";
    app.subscribe("all", receiver);
    app.api().post("/v1/messages", "{\"topic\":\"a\",\"data\":" + data + "}").expect(202);

    Request push = receiver.await(1).get(0);
    assertThat(push.text()).isEqualTo(data);
    assertThat(push.header("Content-Type")).isEqualTo("application/json");
  }

  @Test
  void emptyBodiesAndBodiesWithNulAreMessagesToo() {
    Subscriber all = app.subscribe("all");
    app.subscribe("pushed", receiver);
    app.publish("a", "");
    app.publish("a", "before\0after");

    assertThat(all.take(2)).extracting(d -> d.body()).containsExactly("", "before\0after");
    assertThat(receiver.await(2))
        .extracting(Request::text)
        .containsExactlyInAnyOrder("", "before\0after");
  }

  @Test
  void theReplyTellsTheIdTheStateAndTheMatches() {
    app.subscribe("one");
    app.subscribe("two");
    JsonNode reply = app.tryPublish("a", "x").expect(202).json();

    assertThat(reply.get("id").textValue()).matches("[1-9][0-9]{0,18}");
    assertThat(reply.get("state").asText()).isEqualTo("routed");
    assertThat(reply.get("subscriptions").intValue()).isEqualTo(2);
    assertThat(reply.get("duplicate").toString()).isEqualTo("false");
  }

  @Test
  void aBatchIsAnsweredAndDeliveredInItsOrderUnderRisingIds() {
    Subscriber all = app.subscribe("all");
    List<String> ids = app.publishMany(1000, "a");

    assertThat(ids.stream().map(Long::valueOf).toList()).isSorted().doesNotHaveDuplicates();
    var pulled = all.take(1000);
    assertThat(pulled).extracting(d -> d.id()).isEqualTo(ids);
    assertThat(pulled.get(999).body()).isEqualTo("999");
  }

  @Test
  void aBatchWithOneUnmatchedMandatoryMessageIsRefusedWhole() {
    app.subscribe("orders", "topics: ['order.#']");
    var batch =
        List.of(
            envelope("order.add", "0", "idempotencyKey: 'k', orderKey: 'o'"),
            envelope("order.add", "1"),
            envelope("other", "2", "mandatory: true"));

    Reply refusal = app.api().post("/v1/messages", batch).expect(422);

    assertThat(refusal.json().get("detail").asText()).contains("2");
    assertThat(app.messages("")).isEmpty();
    JsonNode again = app.api().post("/v1/messages", batch.subList(0, 2)).expect(202).json();
    assertThat(column(again, "duplicate")).containsOnly("false");
  }

  @Test
  void aRefusedPublishDoesNotFailThoseCommittedBesideIt() {
    app.subscribe("orders", "topics: ['order']");
    List<Integer> statuses =
        Race.of(
            24, n -> app.tryPublish(n % 2 == 0 ? "order" : "no", "x", "mandatory: true").status());

    assertThat(statuses).filteredOn(status -> status == 202).hasSize(12);
    assertThat(statuses).filteredOn(status -> status == 422).hasSize(12);
    assertThat(app.messages("")).hasSize(12);
  }

  @Test
  void aMessageThatNothingMatchesIsKeptAsUnrouted() {
    JsonNode reply = app.tryPublish("nobody.listens", "x").expect(202).json();

    assertThat(reply.get("state").asText()).isEqualTo("unrouted");
    assertThat(reply.get("subscriptions").intValue()).isZero();
    assertThat(app.messages("state=unrouted")).containsExactly(reply.get("id").asText());
  }

  @Test
  void mandatoryLooksAtFiltersAndAtDelayedMessagesToo() {
    app.subscribe("acme", "filter: {tenant: 'acme'}");

    app.tryPublish("a", "x", "mandatory: true, tenant: 'other'").expect(422);
    app.tryPublish("a", "x", "mandatory: true, delay: '1h'").expect(422);
    assertThat(app.messages("")).isEmpty();
    app.tryPublish("a", "x", "mandatory: true, tenant: 'acme'").expect(202);
  }

  @Test
  void textThatLooksLikeSqlStaysText() {
    String text = "50%_off\\');--";
    ObjectNode envelope = envelope("a.50%_off');--", "x").put("tenant", text).put("orderKey", text);
    Subscriber all = app.subscribe("all");
    app.api().post("/v1/messages", envelope.put("idempotencyKey", text)).expect(202);

    JsonNode message = all.takeOne().message();
    assertThat(message.get("topic").asText()).isEqualTo("a.50%_off');--");
    assertThat(message.get("tenant").asText()).isEqualTo(text);
    assertThat(message.get("orderKey").asText()).isEqualTo(text);
  }
}
