package dev.squirrelmq.kafka;

import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.ConnectorProvider;
import java.util.Map;
import java.util.Set;

/** The broker that {@code squirrel.mq=kafka} chooses. It loads without Kafka's client. */
public final class KafkaProvider implements ConnectorProvider {
  static final String SERVERS = "bootstrap-servers";
  static final String PROPERTIES = "properties.";

  /** For {@link java.util.ServiceLoader}. */
  public KafkaProvider() {}

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public Set<String> settings() {
    return Set.of(SERVERS, PROPERTIES + "*");
  }

  @Override
  public Connector start(Map<String, String> settings, ConnectorHost host) {
    try {
      Class.forName(
          "org.apache.kafka.clients.producer.KafkaProducer", false, getClass().getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(
          "squirrel.mq names kafka, but Kafka's client is not on the class path: add the dependency org.apache.kafka:kafka-clients",
          e);
    }
    return KafkaBroker.start(settings, host);
  }
}
