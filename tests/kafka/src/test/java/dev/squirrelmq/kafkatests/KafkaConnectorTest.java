package dev.squirrelmq.kafkatests;

import dev.squirrelmq.Body;
import dev.squirrelmq.Source;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.ConnectorContract;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.ResourceLock;

@Tag("servers")
@ResourceLock("proxy")
class KafkaConnectorTest extends ConnectorContract {
  private final String name = Stock.newName();
  private final List<String> inputs =
      Stream.of("a", "order.add", "订单.add", "refused").map(this::topic).toList();
  private final Deque<ConsumerRecord<byte[], byte[]>> unread = new ArrayDeque<>();
  private int consumed;

  @BeforeEach
  void createTopics() {
    Stock.create(name);
    inputs.forEach(Stock::create);
  }

  @Override
  protected String name() {
    return "kafka";
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of(
        "bootstrap-servers", Stock.KAFKA.proxiedServers(),
        "properties.request.timeout.ms", "2000",
        "properties.heartbeat.interval.ms", "100",
        "properties.reconnect.backoff.max.ms", "100");
  }

  @Override
  protected TargetSettings target() {
    return TargetSettings.kafka(name);
  }

  @Override
  protected Map<String, Source.Settings> sources() {
    return Map.of(name, new Source.Kafka(inputs, null, Source.From.EARLIEST, null, null));
  }

  @Override
  protected String topic(String usual) {
    return name + "." + usual.replace("订单", "dingdan");
  }

  @Override
  protected void cutOff() {
    Stock.KAFKA.proxy().down();
  }

  @Override
  protected void reconnect() {
    Stock.KAFKA.proxy().restore();
  }

  @Override
  protected void produce(String topic, Body body, Map<String, String> headers) {
    var record = new ProducerRecord<byte[], byte[]>(topic, body.bytes());
    record.headers().add(Stock.header("content-type", body.contentType()));
    headers.forEach((header, value) -> record.headers().add(Stock.header(header, value)));
    Stock.send(record);
  }

  @Override
  protected Consumed consume() {
    if (unread.isEmpty()) {
      unread.addAll(Stock.read(name, 1, record -> record.offset() >= consumed));
    }
    consumed++;
    ConsumerRecord<byte[], byte[]> record = unread.remove();
    Map<String, String> headers = new HashMap<>();
    record.headers().forEach(header -> headers.put(header.key(), Stock.text(header.value())));
    return new Consumed(
        headers.get("squirrel-message-id"),
        Body.of(record.value(), headers.get("content-type")),
        headers);
  }

  @Override
  protected String nextInvalid() {
    return Stock.header(Stock.invalid("squirrel.invalid", name, 1).get(0), "squirrel-error");
  }

  @Override
  protected void leave() {
    reconnect();
  }
}
