package dev.squirrelmq.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.squirrelmq.TargetSettings;
import dev.squirrelmq.engine.transport.Broker;
import dev.squirrelmq.engine.transport.RecordingHost;
import dev.squirrelmq.testbed.RabbitMq;
import dev.squirrelmq.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** In the broker's own package, to shorten its wait of half an hour. */
@Tag("servers")
class PurgeTest {
  @Test
  void whatAPurgedQueueHeldIsSentAgainAndWhatStillWaitsInOneIsNot() throws Exception {
    String url = RabbitMq.shared().newVirtualHost();
    RecordingHost host = new RecordingHost();
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(url);
    try (Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();
        Broker broker = new RabbitProvider(Duration.ofSeconds(1)).start(Map.of("url", url), host)) {
      channel.confirmSelect();
      for (String queue : List.of("waiting", "purged")) {
        channel.queueDeclare(queue, true, false, false, Map.of());
        channel.basicPublish("", queue, null, new byte[0]);
      }
      channel.waitForConfirmsOrDie();
      channel.queuePurge("purged");
      var targets =
          Map.of(
              "waiting", TargetSettings.queue("waiting", true),
              "purged", TargetSettings.queue("purged", true));

      broker.arrange(
          List.of(new Broker.AppLayout("default", targets, Map.of(), List.of(), Set.of())));

      Wait.until(host::resentSubscriptions, resent -> !resent.isEmpty());
      broker.awaitArranged("default");
      assertThat(host.resentSubscriptions()).containsOnly("purged");
    }
  }
}
