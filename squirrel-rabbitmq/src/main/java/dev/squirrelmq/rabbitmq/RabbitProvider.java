package dev.squirrelmq.rabbitmq;

import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.ConnectorHost;
import dev.squirrelmq.engine.spi.connector.ConnectorProvider;
import java.util.Map;
import java.util.Set;

/** The broker that {@code squirrel.mq=rabbitmq} chooses. */
public final class RabbitProvider implements ConnectorProvider {
  private static final String URL = "url";
  private static final String MANAGEMENT_URL = "management-url";
  private static final String DEFAULT_URL = "amqp://guest:guest@localhost:5672";

  /** For {@link java.util.ServiceLoader}. */
  public RabbitProvider() {}

  @Override
  public String name() {
    return "rabbitmq";
  }

  @Override
  public Set<String> settings() {
    return Set.of(URL, MANAGEMENT_URL);
  }

  @Override
  public Connector start(Map<String, String> settings, ConnectorHost host) {
    BrokerUrl url = BrokerUrl.parse(settings.getOrDefault(URL, DEFAULT_URL));
    BrokerNames names = BrokerNames.of(host.installation());
    String managementUrl = settings.get(MANAGEMENT_URL);
    ManagementApi management =
        managementUrl == null ? null : new ManagementApi(managementUrl, url, names);
    return new RabbitBroker(new BrokerClient(url, host.maxBodySize()), names, management, host);
  }
}
