package dev.squirrelmq.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.squirrelmq.Body;
import dev.squirrelmq.Envelope;
import dev.squirrelmq.Limits;
import dev.squirrelmq.Source;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.engine.spi.connector.BrokerHeaders;
import dev.squirrelmq.engine.spi.connector.ByteText;
import dev.squirrelmq.engine.spi.connector.Inbound;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Turns one source's records into messages. */
final class InboundRecords {
  static final String CONTENT_TYPE = "content-type";
  private static final String KAFKA_TOPIC = "kafka-topic";
  private static final String TOMBSTONE = "kafka-tombstone";
  private static final Set<String> NOT_SHOWN =
      Set.of(CONTENT_TYPE, TOMBSTONE, BrokerHeaders.DELAY, BrokerHeaders.TRACEPARENT);

  private final String name;
  private final Source.Kafka source;
  private final Map<String, String> keyPrefixes = new HashMap<>();

  InboundRecords(String name, Source.Kafka source) {
    this.name = name;
    this.source = source;
  }

  /** Throws a {@code SquirrelException} that says why, if the record cannot be a message. */
  Inbound of(ConsumerRecord<byte[], byte[]> record) {
    List<Header> headers = headers(record);
    Map<String, String> text = text(headers);
    int hops = BrokerHeaders.hops(text.get(BrokerHeaders.HOPS));
    BrokerHeaders.requireNoLoop(hops);
    boolean tombstone = record.value() == null;
    Body body =
        Body.of(tombstone ? new byte[0] : record.value(), contentType(text.get(CONTENT_TYPE)));
    String givenKey = text.get(BrokerHeaders.IDEMPOTENCY_KEY);
    Envelope envelope =
        Envelope.builder(requireNonNullElse(source.topic(), record.topic()), body)
            .idempotencyKey(givenKey != null ? givenKey : identity(record, body))
            .orderKey(
                record.key() == null || record.key().length == 0
                    ? text.get(BrokerHeaders.ORDER_KEY)
                    : orderKey(record.key()))
            .tenant(source.tenant() != null ? source.tenant() : text.get(BrokerHeaders.TENANT))
            .traceparent(text.get(BrokerHeaders.TRACEPARENT))
            .delay(BrokerHeaders.delay(text.get(BrokerHeaders.DELAY)))
            .build();
    return new Inbound(
        envelope,
        shown(record, text, hops),
        new RecordForm(record.key(), tombstone, headers).write());
  }

  /** The source's headers replace the producer's, also for a Kafka target. */
  private List<Header> headers(ConsumerRecord<byte[], byte[]> record) {
    List<Header> headers = new ArrayList<>(Arrays.asList(record.headers().toArray()));
    source
        .headers()
        .forEach(
            (added, value) -> {
              if (!BrokerHeaders.isSquirrels(added)) {
                headers.removeIf(header -> header.key().equalsIgnoreCase(added));
                headers.add(RecordForm.header(added, value));
              }
            });
    return headers;
  }

  /** Of repeated headers the last counts, as is usual with Kafka. */
  private static Map<String, String> text(List<Header> headers) {
    Map<String, String> text = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Header header : headers) {
      String value = header.value() == null ? "" : ByteText.line(header.value());
      boolean repeated = text.put(ByteText.line(header.key().getBytes(UTF_8)), value) != null;
      if (repeated && BrokerHeaders.isInstruction(header.key())) {
        throw new SquirrelException.Invalid("the header " + header.key() + " is given twice");
      }
    }
    return text;
  }

  /** Squirrel's own come first, because the engine drops the last headers if there are too many. */
  private Map<String, String> shown(
      ConsumerRecord<byte[], byte[]> record, Map<String, String> text, int hops) {
    Map<String, String> shown = new LinkedHashMap<>();
    if (hops > 0) {
      shown.put(BrokerHeaders.HOPS, Integer.toString(hops));
    }
    if (source.topic() != null) {
      shown.put(KAFKA_TOPIC, record.topic());
    }
    if (record.value() == null) {
      shown.put(TOMBSTONE, "true");
    }
    for (Map<String, String> headers : List.of(source.headers(), text)) {
      headers.forEach(
          (header, value) -> {
            if (!BrokerHeaders.isSquirrels(header)
                && !NOT_SHOWN.contains(header.toLowerCase(Locale.ROOT))) {
              shown.putIfAbsent(header, value);
            }
          });
    }
    return shown;
  }

  private static String contentType(@Nullable String given) {
    return given == null || given.isEmpty() || given.startsWith(ByteText.BASE64)
        ? Body.BINARY
        : given;
  }

  private static String orderKey(byte[] key) {
    String text = ByteText.line(key);
    return text.getBytes(UTF_8).length <= Limits.LABEL_BYTES ? text : "sha256:" + sha256(key);
  }

  /**
   * An idempotency key that rises with the offset, so that its index grows at one end. The checksum
   * tells the records of a topic that was deleted and made again from the old ones.
   */
  private String identity(ConsumerRecord<byte[], byte[]> record, Body body) {
    String prefix =
        keyPrefixes.computeIfAbsent(
            record.topic(),
            topic -> "kafka-" + sha256((name + "/" + topic).getBytes(UTF_8)).substring(0, 16));
    CRC32C checksum = new CRC32C();
    checksum.update(ByteBuffer.allocate(Long.BYTES).putLong(record.timestamp()).flip());
    checksum.update(body.bytes());
    return prefix
        + "-"
        + record.partition()
        + "-"
        + record.offset()
        + "-"
        + Long.toHexString(checksum.getValue());
  }

  static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
