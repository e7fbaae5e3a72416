package dev.squirrelmq.bench.load;

import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Floods a Kafka topic with the stock producer. */
public final class KafkaPublisher extends ThreadedFlood {
  private static final String BODY = Stamp.blank(Stamp.KILOBYTE);

  private final Producer<byte[], byte[]> producer;
  private final String topic;

  private KafkaPublisher(Producer<byte[], byte[]> producer, String topic, Ledger ledger) {
    super(ledger, Publishers.CONNECTIONS * 8);
    this.producer = producer;
    this.topic = topic;
  }

  public static Flood flood(Producer<byte[], byte[]> producer, String topic, Ledger ledger) {
    var publisher = new KafkaPublisher(producer, topic, ledger);
    publisher.resume();
    return publisher;
  }

  @Override
  void send(int sequence, long at) {
    var unused =
        producer.send(
            new ProducerRecord<>(topic, Stamp.on(BODY, sequence, at)),
            (written, failure) -> {
              if (failure == null) {
                confirmed(sequence, at);
              } else {
                ledger.fail(failure);
              }
            });
  }
}
