package dev.squirrelmq.protocol;

import static dev.squirrelmq.protocol.Checks.assertProblem;
import static dev.squirrelmq.testbed.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.squirrelmq.testbed.Api;
import io.cloudevents.CloudEvent;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.http.HttpMessageFactory;
import io.cloudevents.jackson.JsonFormat;
import java.net.URI;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Events as the official SDK writes them, and the specification's rules that it leaves open. */
class CloudEventsTest extends OnANode {
  private static final String EVENTS = "/v1/cloudevents";
  private static final String BATCH = "application/cloudevents-batch+json";

  @ParameterizedTest
  @CsvSource({"application/json, '{\"n\":1.10}'", "text/plain, déjà", "image/png, PNG"})
  void anEventIsTheSameMessageInAllThreeModes(String type, String data) {
    List<JsonNode> published =
        List.of(
            binary(event("1", type, data)).expect(202).json(),
            structured(event("2", type, data)).expect(202).json(),
            batch(event("3", type, data)).expect(202).json().get(0));

    for (int i = 0; i < published.size(); i++) {
      JsonNode trace = trace(published.get(i));
      assertThat(trace.get("topic").asText()).isEqualTo("order.add");
      assertThat(trace.get("contentType").asText()).isEqualTo(type);
      assertThat(bodyOf(trace)).asString(UTF_8).isEqualTo(data);
      assertThat(trace.get("headers"))
          .isEqualTo(
              json(
                  """
                  {'ce-specversion': '1.0', 'ce-id': '%d', 'ce-source': '/shop', 'ce-type': 'order.add',
                   'ce-time': '2030-01-31T09:00:00+08:00', 'ce-urgent': 'true', 'ce-count': '3'}
                  """,
                  i + 1));
    }
  }

  @Test
  void sourceAndIdMakeARepeatInAnyMode() {
    for (String id : List.of("1", "x".repeat(300))) {
      CloudEvent event = event(id, "application/json", "{}");
      JsonNode first = binary(event).ok();
      JsonNode repeat = structured(event).ok();
      JsonNode other =
          binary(CloudEventBuilder.from(event).withSource(URI.create("/b")).build()).ok();

      assertThat(repeat.get("id")).isEqualTo(first.get("id"));
      assertThat(repeat.get("duplicate").booleanValue()).isTrue();
      assertThat(other.get("duplicate").booleanValue()).isFalse();
    }
  }

  @Test
  void headerValuesAreUnquotedAndDecodedOnce() {
    Api event =
        api.header("ce-specversion", "1.0")
            .header("CE-Id", "1")
            .header("ce-source", "/s")
            .header("ce-type", "a");
    JsonNode trace =
        trace(
            event
                .header("ce-subject", "\"Euro%20%e2%82%AC+%2541\"")
                .header("Squirrel-Tenant", "acme")
                .post(EVENTS, "{}")
                .ok());

    assertThat(trace.at("/headers/ce-subject").asText()).isEqualTo("Euro €+%41");
    assertThat(trace.get("tenant").asText()).isEqualTo("acme");
    assertProblem(event.header("ce-subject", "%C0%A0").post(EVENTS, "{}"), 400, "UTF-8");
    assertProblem(
        event.header("ce-datacontenttype", "a/b").post(EVENTS, "{}"), 400, "Content-Type");
    assertProblem(event.header("ce-id", null).post(EVENTS, "{}"), 400, "ce-id");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {specversion: '0.3'}           | specversion
          {id: ''}                       | id
          {id: 1}                        | id
          {source: null}                 | source
          {type: 'a b'}                  | type
          {time: 'noon'}                 | time
          {myField: 'x'}                 | myField
          {extra: {}}                    | extra
          {data: 1, data_base64: 'aGk='} | data_base64
          """)
  void oneBadEventRefusesItsBatch(String change, String named) {
    ObjectNode good = (ObjectNode) json("{specversion: '1.0', id: '1', source: '/s', type: 'a'}");
    JsonNode bad = good.deepCopy().put("id", "2").setAll((ObjectNode) json(change));

    assertProblem(
        api.header("Content-Type", BATCH).post(EVENTS, List.of(good, bad)),
        400,
        "messages[1]",
        named);
    assertThat(messages()).isEmpty();
  }

  @Test
  void theModeFollowsTheContentTypeInAnyCase() {
    Api batches = api.header("Content-Type", "Application/CloudEvents-Batch+JSON; charset=UTF-8");
    assertThat(batches.post(EVENTS, "[]").expect(202).text()).isEqualTo("[]");
    assertProblem(batches.post(EVENTS, "{}"), 400, "array");
    assertProblem(
        api.header("Content-Type", "application/cloudevents+avro").post(EVENTS, "x"), 415);
  }

  private static CloudEvent event(String id, String type, String data) {
    return CloudEventBuilder.v1()
        .withId(id)
        .withSource(URI.create("/shop"))
        .withType("order.add")
        .withTime(OffsetDateTime.parse("2030-01-31T09:00:00+08:00"))
        .withExtension("urgent", true)
        .withExtension("count", 3)
        .withData(type, data.getBytes(UTF_8))
        .build();
  }

  private Api.Reply binary(CloudEvent event) {
    AtomicReference<Api> call = new AtomicReference<>(api);
    AtomicReference<byte[]> body = new AtomicReference<>();
    HttpMessageFactory.createWriter(
            (name, value) -> call.set(call.get().header(name, value)), body::set)
        .writeBinary(event);
    return call.get().post(EVENTS, body.get());
  }

  private Api.Reply structured(CloudEvent event) {
    return api.header("Content-Type", JsonFormat.CONTENT_TYPE).post(EVENTS, serialize(event));
  }

  private Api.Reply batch(CloudEvent event) {
    return api.header("Content-Type", BATCH).post(EVENTS, "[" + serialize(event) + "]");
  }

  private static String serialize(CloudEvent event) {
    return new String(new JsonFormat().withForceNonJsonDataToString().serialize(event), UTF_8);
  }
}
