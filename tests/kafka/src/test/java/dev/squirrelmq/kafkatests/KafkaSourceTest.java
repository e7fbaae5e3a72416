package dev.squirrelmq.kafkatests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.Unchecked;
import dev.squirrelmq.testbed.Wait;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

class KafkaSourceTest extends OnKafka {
  private static final String PLAIN = "{type: 'kafka', topics: ['NAME']}";
  private static final String EARLIEST = "{type: 'kafka', topics: ['NAME'], from: 'earliest'}";

  @Test
  void aSourceBeginsWhenItIsSavedAndAgainAfterItWasDeleted() {
    Stock.create(name);
    toReceiver(app);
    Stock.send(name, "k", "before");

    source(PLAIN).expect(201);
    // On a slow machine the reply may come before the first offsets are settled.
    Wait.until(() -> Stock.committed(name, "in"), offset -> offset == 1);
    Stock.send(
        new ProducerRecord<>(name, 0, 1L, Stock.bytes("k"), Stock.bytes("with an old timestamp")));

    JsonNode trace = app.get("/v1/messages/" + receiver.await(1).get(0).id()).ok();
    assertThat(trace.path("topic").asText()).isEqualTo(name);
    assertThat(trace.path("orderKey").asText()).isEqualTo("k");
    app.delete("/v1/sources/in").expect(204);
    Wait.until(() -> Stock.group(name, "in"), Optional::isEmpty);
    Stock.send(name, "k", "between");
    source(PLAIN).expect(201);
    Stock.send(name, "k", "after");
    receiver.await(2);
    assertThat(receiver.bodies()).containsExactly("with an old timestamp", "after");
  }

  @Test
  void aTopicThatComesLaterIsReadFromItsBeginning() {
    toReceiver(app);
    source(PLAIN).expect(201);
    Wait.until(() -> app.get("/v1/sources/in").text(), text -> text.contains("does not exist"));
    assertThat(Stock.exists(name)).isFalse();

    Stock.create(name);
    Stock.send(name, null, "first");

    assertThat(receiver.await(1).get(0).text()).isEqualTo("first");
  }

  @Test
  void onlyCommittedRecordsAreReadWhateverTheirCompression() {
    Stock.create(name);
    toReceiver(app);
    List<String> codecs = List.of("gzip", "snappy", "lz4", "zstd");
    for (String codec : codecs) {
      try (var producer =
          new KafkaProducer<byte[], byte[]>(
              Stock.KAFKA.client(
                  Map.of("transactional.id", name + codec, "compression.type", codec)))) {
        producer.initTransactions();
        producer.beginTransaction();
        Unchecked.get(
            () ->
                producer
                    .send(new ProducerRecord<>(name, Stock.bytes("k"), Stock.bytes("aborted")))
                    .get());
        producer.abortTransaction();
        producer.beginTransaction();
        Unchecked.get(
            () ->
                producer
                    .send(new ProducerRecord<>(name, Stock.bytes("k"), Stock.bytes(codec)))
                    .get());
        producer.commitTransaction();
      }
    }

    source(EARLIEST).expect(201);

    receiver.await(codecs.size());
    assertThat(receiver.bodies()).isEqualTo(codecs);
    // Each record and each marker has an offset, so the group shows no lag.
    Wait.until(() -> Stock.committed(name, "in"), offset -> offset >= 4L * codecs.size());
  }

  @Test
  void keysHeadersAndTombstonesLeaveAsTheyCame() {
    Stock.create(name, name + "-out");
    toKafka("out", "#", name + "-out");
    source(PLAIN).expect(201);
    byte[] binary = {0, -1, -2};
    List<Header> headers =
        List.of(
            Stock.header("twice", "1"),
            new RecordHeader("bytes", binary),
            Stock.header("twice", "2"),
            Stock.header("null", null),
            Stock.header("地区", ""));
    List<ProducerRecord<byte[], byte[]>> sent =
        List.of(
            new ProducerRecord<byte[], byte[]>(name, null, binary, binary, headers),
            new ProducerRecord<byte[], byte[]>(name, null, binary, null, headers),
            new ProducerRecord<byte[], byte[]>(name, null, new byte[1000], new byte[0], List.of()),
            new ProducerRecord<byte[], byte[]>(name, null, new byte[0], binary, List.of()),
            new ProducerRecord<byte[], byte[]>(name, null, null, binary, List.of()));

    for (int i = 0; i < sent.size(); i++) {
      Stock.send(sent.get(i));
      var got = Stock.read(name + "-out", i + 1).get(i);
      assertThat(got.key()).isEqualTo(sent.get(i).key());
      assertThat(got.value()).isEqualTo(sent.get(i).value());
      assertThat(got.headers())
          .filteredOn(header -> !header.key().startsWith("squirrel-"))
          .containsExactlyElementsOf(sent.get(i).headers());
    }
  }

  @Test
  void aSourceSetsTheTopicTheTenantAndHeadersAndARecordItsDelay() {
    Stock.create(name);
    source(
            "{type: 'kafka', topics: ['NAME'], topic: '订单', tenant: 'acme', headers: {'content-type': 'application/json', via: 'source'}}")
        .expect(201);

    Stock.send(
        name,
        null,
        "{}",
        Stock.header("x-delay", "3600000"),
        Stock.header("Via", "producer"),
        Stock.header("squirrel-tenant", "other"));

    JsonNode items =
        Wait.until(
            () -> app.get("/v1/messages?state=scheduled").ok().get("items"),
            found -> !found.isEmpty());
    JsonNode trace = app.get("/v1/messages/" + items.at("/0/id").asText()).ok();
    assertThat(Stream.of("topic", "tenant", "contentType", "publishedBy"))
        .map(field -> trace.path(field).asText())
        .containsExactly("订单", "acme", "application/json", "kafka:in");
    assertThat(trace.get("headers"))
        .isEqualTo(Api.json("{'kafka-topic': '%s', via: 'source'}", name));
  }

  @Test
  void whatCanNeverBeAcceptedIsKeptWithItsReason() {
    Stock.create(name, 1, Map.of("max.message.bytes", "8000000"));
    toReceiver(app);
    Stock.send(name, "k", "first");
    Stock.send(name, "k", "soon", Stock.header("x-delay", "soon"));
    Stock.send(name, "k", "x".repeat(1_500_000));
    Stock.send(name, "k", "x".repeat(3_000_000));
    Stock.send(name, "k", "last");

    source(EARLIEST).expect(201);

    receiver.await(2);
    assertThat(receiver.bodies()).containsExactly("first", "last");
    var kept = Stock.invalid("squirrel.invalid." + name, "in", 3);
    assertThat(kept).map(record -> record.value().length).containsExactly(4, 1_500_000, 0);
    assertThat(kept)
        .map(record -> Stock.header(record, "squirrel-kafka-offset"))
        .containsExactly("1", "2", "3");
    assertThat(Stock.header(kept.get(0), "squirrel-error")).contains("x-delay");
    assertThat(Stock.header(kept.get(1), "squirrel-error")).contains("max-body-size");
    assertThat(app.get("/v1/sources/in").ok().at("/lastRefusal/detail").asText())
        .contains("offset 3");
    String viewer =
        app.put("/v1/keys/viewer", Api.json("{role: 'viewer', bodies: false}"))
            .ok()
            .get("token")
            .asText();
    assertThat(app.token(viewer).get("/v1/sources/in").ok().at("/lastRefusal/detail").asText())
        .isEqualTo("********");
  }

  @Test
  void aRefusedCopyIsMadeLaterAndHoldsBackOnlyTheOffset() {
    String invalid = "squirrel.invalid." + name;
    var acl = Stock.deny(invalid);
    Stock.create(name);
    toReceiver(app);
    Stock.send(name, "k", "first");
    Stock.send(name, "k", "bad", Stock.header("x-delay", "soon"));
    Stock.send(name, "k", "second");

    source(EARLIEST).expect(201);
    receiver.await(2);
    Wait.until(() -> app.get("/v1/sources/in").text(), text -> text.contains("refused the copy"));
    // The change replaces the consumer, which commits as it leaves.
    source("{type: 'kafka', topics: ['NAME'], from: 'earliest', headers: {a: 'b'}}").expect(200);
    Stock.send(name, "k", "third");
    receiver.await(3);
    Wait.until(() -> Stock.committed(name, "in"), offset -> offset == 1);

    for (int i = 0; i < 99; i++) {
      Stock.send(name, "k", "bad", Stock.header("x-delay", "soon"));
    }
    Wait.until(() -> app.get("/v1/sources/in").text(), text -> text.contains("reads no more"));
    Stock.send(name, "k", "last");
    Unchecked.get(() -> Stock.ADMIN.deleteAcls(List.of(acl.toFilter())).all().get());

    Wait.until(() -> Stock.committed(name, "in"), offset -> offset == 104);
    assertThat(Stock.invalid(invalid, "in", 100)).hasSize(100);
    receiver.await(4);
    assertThat(receiver.bodies()).containsExactly("first", "second", "third", "last");
  }

  @Test
  void aLoopEnds() {
    Stock.create(name);
    toKafka("back", "#", name);
    source(PLAIN).expect(201);

    Stock.send(name, "k", "round");

    assertThat(
            Stock.header(
                Stock.invalid("squirrel.invalid." + name, "in", 1).get(0), "squirrel-error"))
        .contains("loop");
    assertThat(Stock.read(name, 9)).hasSize(9);
  }

  @Test
  void whatKafkaCannotHaveIsRefused() {
    Map.of(
            "topics: []", "must hold a Kafka topic",
            "topics: ['订单']", "must be a Kafka topic",
            "topics: ['__consumer_offsets']", "must not begin with __",
            "topics: ['a..b']", "topic is not given",
            "topics: ['_squirrel.dead']", "must not begin with _squirrel",
            "topics: ['squirrel.invalid.NAME']", "could not accept",
            "topics: ['a'], from: 'latest'", "now, earliest")
        .forEach(
            (fields, reason) ->
                assertThat(source("{type: 'kafka', " + fields + "}").expect(400).text())
                    .contains(reason));
  }
}
