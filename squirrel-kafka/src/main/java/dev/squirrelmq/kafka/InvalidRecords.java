package dev.squirrelmq.kafka;

import dev.squirrelmq.App;
import dev.squirrelmq.Limits;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.connector.BrokerHeaders;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.WireForm;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.header.Header;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the records that can never be accepted, in a Kafka topic for each app. */
record InvalidRecords(KafkaLink link, ConnectorHost host) {
  private static final Logger log = LoggerFactory.getLogger(InvalidRecords.class);
  private static final String TOPIC = "squirrel.invalid";
  private static final Map<String, String> CONFIGS =
      Map.of(
          "retention.ms",
          "-1",
          "cleanup.policy",
          "delete",
          "max.message.bytes",
          Integer.toString(Limits.BATCH_BYTES + WireForm.MOST_BYTES));

  static String topicOf(String app) {
    return app.equals(App.DEFAULT) ? TOPIC : TOPIC + "." + app;
  }

  /** Fails while Kafka is away, or if it refuses the copy. */
  CompletableFuture<Void> keep(
      SourceName source, ConsumerRecord<byte[], byte[]> record, SquirrelException reason) {
    String topic = topicOf(source.app());
    return link.sender()
        .thenCompose(
            sender ->
                sender
                    .ready(topic)
                    .exceptionallyCompose(failure -> create(sender, topic, failure))
                    .thenCompose(ready -> copy(sender, topic, source, record, reason.detail())))
        .thenAccept(fate -> report(source, record, reason, fate));
  }

  void reportUncopied(
      SourceName source,
      ConsumerRecord<byte[], byte[]> record,
      SquirrelException reason,
      Throwable refusal,
      boolean goingOn) {
    report(
        source,
        record,
        reason,
        "Kafka refused the copy for %s (%s). Until it takes the copy, %s"
            .formatted(
                topicOf(source.app()),
                KafkaErrors.text(refusal),
                goingOn
                    ? "no later offset of the partition is committed"
                    : "the source reads no more, because too many such records wait"));
  }

  private void report(
      SourceName source,
      ConsumerRecord<byte[], byte[]> record,
      SquirrelException reason,
      String fate) {
    String detail =
        "the record at offset %d of %s, partition %d, was not accepted: %s. %s"
            .formatted(record.offset(), record.topic(), record.partition(), reason.detail(), fate);
    log.warn("The source {}: {}", source, detail);
    host.refused(
        source.app(),
        source.name(),
        new SquirrelException.Invalid(reason.status(), reason.code(), detail));
  }

  private static CompletableFuture<Void> create(
      RecordSender sender, String topic, Throwable failure) {
    if (!(KafkaErrors.root(failure) instanceof UnknownTopicOrPartitionException)) {
      return CompletableFuture.failedFuture(failure);
    }
    NewTopic wanted = new NewTopic(topic, Optional.of(1), Optional.empty()).configs(CONFIGS);
    return KafkaClients.bounded(sender.admin().createTopics(List.of(wanted)).all())
        .exceptionallyCompose(
            refusal ->
                KafkaErrors.root(refusal) instanceof TopicExistsException
                    ? CompletableFuture.completedFuture(null)
                    : CompletableFuture.failedFuture(refusal))
        .thenCompose(created -> sender.ready(topic));
  }

  /** Gives a sentence on what became of the record. */
  private static CompletableFuture<String> copy(
      RecordSender sender,
      String topic,
      SourceName source,
      ConsumerRecord<byte[], byte[]> record,
      String reason) {
    List<Header> origin =
        List.of(
            RecordForm.header(BrokerHeaders.ERROR, reason),
            RecordForm.header("squirrel-source", source.name()),
            RecordForm.header("squirrel-kafka-topic", record.topic()),
            RecordForm.header("squirrel-kafka-partition", Integer.toString(record.partition())),
            RecordForm.header("squirrel-kafka-offset", Long.toString(record.offset())));
    List<Header> headers =
        Stream.concat(Stream.of(record.headers().toArray()), origin.stream()).toList();
    return sender
        .send(new ProducerRecord<>(topic, null, record.key(), record.value(), headers))
        .thenApply(written -> "A copy is in " + topic)
        .exceptionallyCompose(
            failure ->
                KafkaErrors.root(failure) instanceof RecordTooLargeException
                    ? sender
                        .send(
                            new ProducerRecord<byte[], byte[]>(
                                topic, null, null, new byte[0], origin))
                        .thenApply(
                            written ->
                                "It is too large to copy, so " + topic + " has only its place")
                    : CompletableFuture.failedFuture(failure));
  }
}
