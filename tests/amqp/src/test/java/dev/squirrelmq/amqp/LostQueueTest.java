package dev.squirrelmq.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.spi.connector.Connector;
import dev.squirrelmq.engine.spi.connector.RecordingHost;
import dev.squirrelmq.rabbitmq.RabbitProvider;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class LostQueueTest {
  @Test
  void handOffsFromBeforeAQueueWasMadeAnewAreLookedForAgain() {
    RecordingHost host = new RecordingHost();
    Map<String, String> settings = Map.of("url", RabbitMq.shared().newVirtualHost());
    try (Connector broker = new RabbitProvider().start(settings, host)) {
      var targets = Map.of("work", TargetSettings.queue("lost", true));

      broker.arrange(
          List.of(new Connector.AppLayout("default", targets, Map.of(), List.of(), Set.of())));

      List<Duration> ages = Wait.until(host::resentAges, asked -> asked.size() > 1);
      assertThat(ages.get(0)).isZero();
      assertThat(ages.get(1)).isPositive();
    }
  }
}
