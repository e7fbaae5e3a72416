package dev.squirrelmq.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.squirrelmq.Delivery;
import dev.squirrelmq.Message;
import dev.squirrelmq.engine.spi.connector.BrokerHeaders;
import dev.squirrelmq.engine.spi.connector.Original;
import dev.squirrelmq.engine.spi.connector.Outbound;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Turns deliveries into records. */
final class OutboundRecords {
  private OutboundRecords() {}

  static ProducerRecord<byte[], byte[]> of(String topic, String subscription, Outbound outbound) {
    Message message = outbound.delivery().message();
    Original original = outbound.original();
    RecordForm form =
        original != null && original.form().format().equals(RecordForm.FORMAT)
            ? asItCame(original)
            : fromText(message);
    List<Header> headers = new ArrayList<>(form.headers());
    // The delay has had its effect, and a source behind the topic would apply it again.
    headers.removeIf(
        header ->
            BrokerHeaders.isSquirrels(header.key())
                || header.key().equalsIgnoreCase(BrokerHeaders.DELAY));
    stamp(headers, subscription, outbound.delivery());
    byte[] key =
        form.key() == null && message.orderKey() != null
            ? message.orderKey().getBytes(UTF_8)
            : form.key();
    return new ProducerRecord<>(
        topic, null, key, form.tombstone() ? null : message.body().bytes(), headers);
  }

  private static RecordForm asItCame(Original original) {
    RecordForm form = RecordForm.read(original.form());
    for (Set<String> names :
        List.of(original.withheldHeaders(), original.addedHeaders().keySet())) {
      names.forEach(name -> form.headers().removeIf(header -> header.key().equalsIgnoreCase(name)));
    }
    original
        .addedHeaders()
        .forEach((name, value) -> form.headers().add(RecordForm.header(name, value)));
    return form;
  }

  private static RecordForm fromText(Message message) {
    List<Header> headers = new ArrayList<>();
    message
        .headers()
        .forEach(
            (name, value) -> {
              if (!name.equalsIgnoreCase(InboundRecords.CONTENT_TYPE)) {
                headers.add(RecordForm.header(name, value));
              }
            });
    headers.add(RecordForm.header(InboundRecords.CONTENT_TYPE, message.body().contentType()));
    return new RecordForm(null, false, headers);
  }

  private static void stamp(List<Header> headers, String subscription, Delivery delivery) {
    Message message = delivery.message();
    add(headers, BrokerHeaders.MESSAGE_ID, message.id());
    add(headers, BrokerHeaders.TOPIC, message.topic());
    add(headers, BrokerHeaders.SUBSCRIPTION, subscription);
    add(headers, BrokerHeaders.ATTEMPT, delivery.attempt());
    add(headers, BrokerHeaders.PUBLISHER, message.publishedBy());
    add(headers, BrokerHeaders.PUBLISHED_AT, message.publishedAt());
    add(
        headers,
        BrokerHeaders.HOPS,
        BrokerHeaders.hops(message.headers().get(BrokerHeaders.HOPS)) + 1);
    add(headers, BrokerHeaders.TENANT, message.tenant());
    String traceparent = message.traceparent();
    if (traceparent != null
        && !headers.contains(RecordForm.header(BrokerHeaders.TRACEPARENT, traceparent))) {
      headers.removeIf(header -> header.key().equalsIgnoreCase(BrokerHeaders.TRACEPARENT));
      add(headers, BrokerHeaders.TRACEPARENT, traceparent);
    }
  }

  private static void add(List<Header> headers, String name, @Nullable Object value) {
    if (value != null) {
      headers.add(RecordForm.header(name, value.toString()));
    }
  }
}
