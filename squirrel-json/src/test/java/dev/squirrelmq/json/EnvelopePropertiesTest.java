package dev.squirrelmq.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.SquirrelException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class EnvelopePropertiesTest {
  @Property(seed = "1", tries = 500)
  void dataIsItsSourceTextByteForByte(
      @ForAll("json") String data,
      @ForAll("space") String gap,
      @ForAll boolean last,
      @ForAll boolean bom) {
    String field = "\"data\"" + gap + ":" + gap + data + gap;
    String topic = gap + "\"topic\":\"é\"";
    String json =
        (bom ? "\uFEFF{" : "{") + (last ? topic + "," + field : field + "," + topic) + "}";
    assertThat(Json.read(json.getBytes(UTF_8), Envelope.class).body()).isEqualTo(Body.json(data));
  }

  @Property(seed = "2", tries = 500)
  void aBatchSurvivesTheWire(@ForAll("batches") List<Envelope> batch) {
    assertThat(Json.readBatch(Json.write(batch))).isEqualTo(new Json.Batch(batch, true));
  }

  @Property(seed = "3", tries = 500)
  void escapedTextArrivesAsUtf8(@ForAll("texts") String text) {
    StringBuilder escaped = new StringBuilder();
    text.chars().forEach(unit -> escaped.append(String.format("\\u%04x", unit)));
    String json = "{\"topic\":\"a\",\"body\":\"" + escaped + "\\/\\b\\f\\n\\r\\t\\\\\\\"\"}";
    assertThat(Json.read(json.getBytes(UTF_8), Envelope.class).body())
        .isEqualTo(Body.text(text + "/\b\f\n\r\t\\\""));
  }

  @Property(seed = "4", tries = 2000)
  void aDamagedBatchIsReadOrRefusedAndNeverFailsOtherwise(
      @ForAll("batches") List<Envelope> batch,
      @ForAll @IntRange(max = 9999) int at,
      @ForAll byte damage) {
    byte[] json = Json.write(batch);
    json[at % json.length] = damage;
    try {
      assertThat(Json.readBatch(json).envelopes()).hasSizeLessThanOrEqualTo(batch.size());
    } catch (SquirrelException.Invalid refusal) {
      assertThat(refusal.detail()).doesNotContain("com.fasterxml", "Feature", "`Stream");
    }
  }

  @Provide
  Arbitrary<String> space() {
    return Arbitraries.strings().withChars(" \t\r\n").ofMaxLength(2);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of("a", "\"", "\\", "\0", "\n", "é", "中", "😀", "\u2028", ",", " ")
        .list()
        .ofMaxSize(12)
        .map(parts -> String.join("", parts));
  }

  @Provide
  Arbitrary<String> json() {
    Arbitrary<String> scalars =
        Arbitraries.oneOf(
            Arbitraries.of(
                "null", "true", "-0", "1.10", "1E+400", "12345678901234567890123", "\"\\ud800\""),
            texts().map(text -> new String(Json.write(text), UTF_8)),
            Arbitraries.just("\"😀 ,\""));
    return Arbitraries.recursive(() -> scalars, this::containers, 0, 3);
  }

  private Arbitrary<String> containers(Arbitrary<String> inner) {
    return Combinators.combine(inner.list().ofMaxSize(3), space(), Arbitraries.of("", "\"same\":"))
        .as(
            (items, gap, name) ->
                items.stream()
                    .map(item -> name + gap + item)
                    .collect(
                        Collectors.joining(
                            gap + ",", name.isEmpty() ? "[" : "{", name.isEmpty() ? "]" : "}")));
  }

  @Provide
  Arbitrary<Body> bodies() {
    Arbitrary<byte[]> bytes =
        Arbitraries.oneOf(
            Arbitraries.bytes().array(byte[].class).ofMaxSize(20),
            Combinators.combine(space(), json(), space())
                .as((before, json, after) -> (before + json + after).getBytes(UTF_8)),
            texts().map(text -> text.getBytes(UTF_8)),
            Arbitraries.of(998, 999).map(n -> ("[".repeat(n) + "]".repeat(n)).getBytes(UTF_8)));
    return Combinators.combine(bytes, Arbitraries.of(Body.JSON, Body.TEXT, Body.BINARY, "a/b"))
        .as(Body::of);
  }

  @Provide
  Arbitrary<List<Envelope>> batches() {
    Arbitrary<String> labels = Arbitraries.of("k", "订单 \"1\"", "😀").injectNull(0.5);
    Arbitrary<Duration> durations =
        Arbitraries.longs().between(1, 1L << 37).map(Duration::ofMillis).injectNull(0.5);
    return Combinators.combine(
            bodies(), labels, labels, durations, texts(), Arbitraries.of(true, false))
        .as(
            (body, key, tenant, delay, header, mandatory) ->
                Envelope.builder("订单.add", body)
                    .idempotencyKey(key)
                    .orderKey(key)
                    .tenant(tenant)
                    .delay(delay)
                    .deliverAt(delay == null && mandatory ? Instant.ofEpochMilli(1234567) : null)
                    .ttl(delay)
                    .header("Note", header.replace("\0", ""))
                    .mandatory(mandatory)
                    .build())
        .list()
        .ofMaxSize(3);
  }
}
